import { sha256 } from './fingerprint';
import type { SampleClip } from './sample';

/** Fetches the clip and checks that it is the expected one. `progressed` hears a share from 0 to 1. */
export async function fetchClip(
  clip: SampleClip,
  signal: AbortSignal,
  progressed: (share: number) => void,
): Promise<File> {
  const unreachable = (cause: unknown): never => {
    throw new Error('The sample could not be downloaded. Check the connection, or open the practice case.', { cause });
  };
  const response = await fetch(clip.address, { signal, credentials: 'omit', referrerPolicy: 'no-referrer' }).catch(
    unreachable,
  );
  if (!response.ok) throw new Error(`The sample could not be downloaded: the server answered ${response.status}.`);
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      received += chunk.length;
      stream.enqueue(chunk);
      if (received > clip.bytes) stream.terminate();
      else progressed(received / clip.bytes);
    },
  });
  const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer().catch(unreachable);
  const file = new File([bytes], clip.name, { type: 'video/mp4' });
  if ((await sha256(file)) !== clip.sha256)
    throw new Error('The sample does not match its checksum, so it was not opened.');
  return file;
}
