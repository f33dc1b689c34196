import { BufferTarget, Conversion, Output, WebMOutputFormat } from 'mediabunny';
import { PLAIN_SOUND } from '../privacy/sound';
import { inputOf } from '../video/video-file';
import { mediumOf } from './file';
import type { Clip } from './lesson';

/** What a browser records has no length or index, and any number of channels. Narrations must join into one track. */
export async function narrationOf(recorded: Blob): Promise<NonNullable<Clip['narration']>> {
  const [input, target] = [inputOf(recorded), new BufferTarget()];
  try {
    const output = new Output({ format: new WebMOutputFormat(), target });
    const audio = { codec: 'opus', ...PLAIN_SOUND } as const;
    await (await Conversion.init({ input, output, audio, tags: {} })).execute();
    return { file: await mediumOf(target.buffer as ArrayBuffer, 'webm'), seconds: await input.computeDuration() };
  } catch (cause) {
    throw new Error('The microphone gave no sound that could be kept. Check it, and record again.', { cause });
  } finally {
    input.dispose();
  }
}
