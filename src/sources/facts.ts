/** How the library knows a recording again. The app and `trocar analyze` must agree on it. */
import { at } from '../case/arrays';
import type { RecordingFacts } from '../formats/schemas';
import { fingerprint } from '../video/fingerprint';
import type { RecordingInfo, Source } from '../video/recording';
import { seriesFingerprint } from './image-series';

export function markOf(source: Source): Promise<string> | string {
  if (source.kind === 'images') return seriesFingerprint(source.files);
  return 'files' in source ? fingerprint(source.files) : source.kind === 'practice' ? `practice-${source.seed}` : '';
}

export async function factsOf(
  source: Source,
  info: RecordingInfo,
  mark: string,
  kind: RecordingFacts['kind'],
): Promise<RecordingFacts> {
  const { width, height, table, partFrames = [] } = info;
  const files = source.kind === 'videos' && source.files.length > 1 ? source.files : [];
  const parts = await Promise.all(
    files.map(async (file, part) => ({ fingerprint: await fingerprint([file]), frames: at(partFrames, part) })),
  );
  return { fingerprint: mark, kind, width, height, duration: table.duration, ...(parts.length > 0 && { parts }) };
}
