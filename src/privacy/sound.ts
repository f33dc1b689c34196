import {
  type AudioSample,
  AudioSampleSink,
  AudioSampleSource,
  getFirstEncodableAudioCodec,
  type Output,
  Quality,
} from 'mediabunny';
import { at } from '../case/arrays';
import { timeOf } from '../case/frame-table';
import { type Interval, within } from '../case/intervals';
import type { RecordingInfo } from '../video/recording';
import { inputOf } from '../video/video-file';

export interface SoundCopy {
  /** Copies up to this many seconds into the clip. */
  copyUntil(seconds: number): Promise<void>;
  close(): void;
}

// What every AAC and Opus encoder takes.
export const PLAIN_SOUND = { sampleRate: 48_000, numberOfChannels: 2 };
const CANNOT = "This browser cannot convert the recording's sound. Export the clip without it.";

/** The sound between two times on a file's own clock, moved to begin at `offset`. */
export async function* samplesOf(
  file: File,
  from: number,
  to: number,
  offset: number,
): AsyncGenerator<AudioSample, void> {
  const input = inputOf(file);
  try {
    const track = await input.getPrimaryAudioTrack();
    if (!track || !(await track.canDecode())) throw new Error(CANNOT);
    for await (const sample of new AudioSampleSink(track).samples(from, to)) {
      const { timestamp, sampleRate, numberOfFrames } = sample;
      const edge = (time: number): number =>
        Math.max(0, Math.min(numberOfFrames, Math.round((time - timestamp) * sampleRate)));
      const inside = edge(from) < edge(to) ? sample.trim(edge(from), edge(to)) : undefined;
      sample.close();
      inside?.setTimestamp(offset + Math.max(0, timestamp - from));
      if (inside) yield inside;
    }
  } finally {
    input.dispose();
  }
}

/** Through each of the files that the span touches. One with no sound leaves a gap, which the encoder fills with silence. */
async function* samplesIn(
  span: Interval,
  files: readonly File[],
  recording: RecordingInfo,
): AsyncGenerator<AudioSample, void> {
  const { table, soundStart, partSoundStarts = [soundStart], partFrames = [table.times.length] } = recording;
  let start = 0;
  for (const [part, frames] of partFrames.entries()) {
    const [[shared], ownStart] = [within([span], [{ start, end: start + frames }]), partSoundStarts[part]];
    if (shared && ownStart !== undefined) {
      const [from, to, shift] = [
        timeOf(table, shared.start),
        timeOf(table, shared.end),
        ownStart - timeOf(table, start),
      ];
      yield* samplesOf(at(files, part), from + shift, to + shift, from - timeOf(table, span.start));
    }
    start += frames;
  }
}

/** Adds a span's sound to a clip. It is encoded anew, so none of the files' bytes go with it. */
export function addSound(
  output: Output,
  span: Interval,
  files: readonly File[],
  recording: RecordingInfo,
): Promise<SoundCopy> {
  return addSamples(output, samplesIn(span, files, recording));
}

export async function addSamples(output: Output, samples: AsyncGenerator<AudioSample, void>): Promise<SoundCopy> {
  const codec = await getFirstEncodableAudioCodec(['aac', 'opus'], PLAIN_SOUND);
  if (!codec) throw new Error(CANNOT);
  const source = new AudioSampleSource({ codec, quality: new Quality('high'), transform: PLAIN_SOUND });
  output.addAudioTrack(source);
  let copied = 0;
  const kinds = new Set<string>();
  return {
    async copyUntil(seconds) {
      while (copied < seconds) {
        const { value: sample } = await samples.next();
        if (!sample) return;
        if (kinds.add(`${sample.numberOfChannels} ${sample.sampleRate}`).size > 1) {
          sample.close();
          throw new Error('The sound changes its format within this clip. Export each part alone, or without sound.');
        }
        copied = sample.timestamp + sample.duration;
        await source.add(sample).finally(() => sample.close());
      }
    },
    close: () => void samples.return(),
  };
}
