import { mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import { at } from '../src/case/arrays';
import { ffmpeg, hasFfmpeg } from './ffmpeg';
import { printTable } from './report';
import { type Line, trocar } from './trocar';

const H264 = ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '20'];
const ENCODINGS: Record<string, string[]> = {
  'h264.mp4': H264,
  'hevc.mp4': ['-c:v', 'libx265', '-preset', 'ultrafast', '-crf', '20', '-x265-params', 'log-level=none'],
  'mpeg2.mpg': ['-c:v', 'mpeg2video', '-q:v', '2', '-bf', '2'],
  'vp9.webm': ['-c:v', 'libvpx-vp9', '-deadline', 'realtime', '-cpu-used', '6', '-crf', '24', '-b:v', '0'],
  '1080p.mp4': [...H264, '-vf', 'scale=1920:1080'],
  'pillarboxed.mp4': [...H264, '-vf', 'pad=iw+426:ih:214:0'],
};

/** Whether each clip, encoded in other ways, gives the tools that it gives as it is. */
export function encodings(videos: string[]): void {
  if (!hasFfmpeg('the other encodings')) return;
  mkdirSync('.cache/encodings', { recursive: true });
  const rows = videos.map((video) => {
    const paths = Object.entries(ENCODINGS).map(([name, options]) => {
      ffmpeg('-i', video, '-an', ...options, `.cache/encodings/${name}`);
      return `.cache/encodings/${name}`;
    });
    const lines = trocar<Line>('analyze', video, ...paths);
    const toolsIn = (path: string): string[] =>
      lines.filter(({ file }) => file === path).map(({ tools }) => `${tools}`);
    const original = toolsIn(video);
    const same = paths.map((path) => toolsIn(path).filter((tools, second) => tools === at(original, second)).length);
    const counts = Object.fromEntries(paths.map((path, index) => [basename(path), at(same, index)]));
    return { Clip: basename(video), Seconds: original.length, ...counts };
  });
  printTable('Seconds with the same tools as the clip as it is', rows);
}
