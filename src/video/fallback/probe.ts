import { DAMAGED, NO_VIDEO, Refusal } from '../refusal';
import type { Stream } from '../source-index';
import { Process } from './process';

export const INPUT = '/input/video';
const LONGEST_SIDE = 8192;

/** Whether a file is a bare run of bytes, with no index: one can start reading it anywhere. */
export const isStreamed = ({ format }: Stream): boolean => format.startsWith('mpeg');

/** The format is always named, so that no file can pass for a playlist. Edit lists are the index's business. */
export function inputOptions(format: Stream['format']): string[] {
  return [
    ...['-f', format],
    ...(format === 'mov' ? ['-ignore_editlist', '1'] : []),
    // With "sortdts" an AVI is read by its index, which still lists the frames in a damaged stretch.
    ...['-fflags', format === 'avi' ? '+genpts+sortdts' : '+genpts'],
  ];
}

export type Entry = Record<string, string | undefined>;

/** What ffprobe says of the video: the entries of each packet or stream, and whatever it logs as a warning. */
export async function* ffprobe(
  file: Blob,
  format: Stream['format'],
  options: string[],
  signal?: AbortSignal,
): AsyncGenerator<{ entries: Entry[]; log: string[] }> {
  const args = ['-v', 'warning', ...inputOptions(format), '-select_streams', 'V:0', '-of', 'compact=p=0', ...options];
  const process = new Process({ program: 'ffprobe', args: [...args, INPUT], file, chunkBytes: 4096 });
  const stop = (): void => process.stop();
  signal?.addEventListener('abort', stop);
  try {
    let rest = '';
    for (let chunk = await process.next(); chunk; chunk = await process.next()) {
      const lines = (rest + new TextDecoder().decode(chunk.bytes)).split('\n');
      rest = lines.pop() ?? '';
      const entries = lines.map((line) => Object.fromEntries(line.split('|').map((pair) => pair.split('='))));
      yield { entries, log: chunk.log };
    }
  } finally {
    signal?.removeEventListener('abort', stop);
    stop();
  }
}

async function entriesOf(
  file: Blob,
  format: Stream['format'],
  wanted: string,
  packets: number,
  signal?: AbortSignal,
): Promise<Entry[]> {
  const found: Entry[] = [];
  const options = ['-show_entries', wanted, '-read_intervals', `%+#${packets}`];
  for await (const { entries } of ffprobe(file, format, options, signal)) found.push(...entries);
  return found;
}

/** Whether each field has a packet, which shows in there being half as many pictures. */
async function comesInFields(file: Blob, format: Stream['format'], signal?: AbortSignal): Promise<boolean> {
  const found = await entriesOf(file, format, 'packet=flags:frame=key_frame', 20, signal);
  const [packets, pictures] = [found.filter((entry) => entry.flags), found.filter((entry) => entry.key_frame)];
  return Math.round(packets.length / pictures.length) === 2;
}

function ratioIn(text = ''): number {
  const [above = 0, below = 0] = text.split(/[/:]/).map(Number);
  return above / below;
}

/** `firstTime` is the first packet's, if the file's packets were listed by another reader than ffprobe. */
export async function probe(
  file: Blob,
  format: Stream['format'],
  signal?: AbortSignal,
  firstTime?: number,
): Promise<Stream> {
  const wanted = 'stream=id,codec_name,width,height,sample_aspect_ratio,has_b_frames,field_order,time_base:packet=pts';
  const found = await entriesOf(file, format, wanted, 1, signal);
  const stream = found.find((entry) => entry.time_base);
  if (!stream) throw new Refusal(format === 'mov' || format === 'matroska' ? DAMAGED : `is damaged, or ${NO_VIDEO}`);
  const [width, height, tick] = [Number(stream.width), Number(stream.height), ratioIn(stream.time_base)];
  if (!stream.codec_name || stream.codec_name === 'unknown')
    throw new Refusal('is in a codec that Trocar does not know. Export it from the recorder as H.264.');
  if (!(width > 0 && height > 0 && tick > 0)) throw new Refusal(DAMAGED);
  if (Math.max(width, height) > LONGEST_SIDE)
    throw new Refusal(`is ${width}×${height}, and the longest side can be ${LONGEST_SIDE}. Scale it down first.`);
  const isWoven = stream.codec_name === 'h264' && stream.field_order !== 'progressive';
  return {
    format,
    id: stream.id ?? '',
    codec: stream.codec_name,
    width,
    height,
    pixelShape: ratioIn(stream.sample_aspect_ratio) || 1,
    reorders: stream.has_b_frames !== '0',
    inFields: isWoven && (await comesInFields(file, format, signal)),
    tick,
    lead: firstTime === undefined ? 0 : Number(found[0]?.pts) * tick - firstTime || 0,
  };
}
