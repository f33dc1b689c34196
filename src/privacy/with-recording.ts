import { openRecording } from '../video/open';
import type { Recording, Source } from '../video/recording';

export async function withRecording<Result>(
  source: Source,
  work: (recording: Recording) => Promise<Result>,
): Promise<Result> {
  const recording = await openRecording(source);
  return work(recording).finally(() => recording.close());
}
