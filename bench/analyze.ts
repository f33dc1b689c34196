import { writeFile } from 'node:fs/promises';
import { median } from '../src/case/numbers';
import { ffmpeg, hasFfmpeg } from './ffmpeg';
import { loopedVideo } from './long-case';
import { printTable, secondsFor, spread } from './report';
import { trocar } from './trocar';

const RUNS = 3;

/** The clip is looped to each length. ffmpeg, where there is one, only decodes, in turns with us. */
export async function analyzeSpeed(clip: string): Promise<void> {
  const [video, compares] = ['.cache/analyze.mp4', hasFfmpeg('the decoding times')];
  const rows = [];
  for (const length of [32, 600]) {
    await writeFile(video, (await loopedVideo(clip, length)).stream());
    const [ours, decoding] = [[] as number[], [] as number[]];
    for (let run = 0; run < RUNS; run++) {
      ours.push(secondsFor(() => trocar('analyze', video)));
      if (compares) decoding.push(secondsFor(() => ffmpeg('-i', video, '-f', 'null', '-')));
    }
    rows.push({
      'Video, s': length,
      'trocar analyze, s': spread(ours, 1),
      'Times real time': (length / median(ours)).toFixed(1),
      ...(compares && {
        'ffmpeg decoding, s': spread(decoding, 1),
        'Ours ÷ ffmpeg': (median(ours) / median(decoding)).toFixed(1),
      }),
    });
  }
  printTable('trocar analyze, start-up included', rows);
}
