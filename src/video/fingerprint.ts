import '../platform/stand-ins';

const SAMPLES = 16;
const SAMPLE_BYTES = 64 * 1024;

async function digest(parts: BlobPart[]): Promise<string> {
  const hash = await crypto.subtle.digest('SHA-256', await new Blob(parts).arrayBuffer());
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function sha256(file: Blob): Promise<string> {
  return digest([file]);
}

function samplesOf(file: Blob): Blob[] {
  if (file.size <= SAMPLES * SAMPLE_BYTES) return [file];
  return Array.from({ length: SAMPLES }, (_, sample) => {
    const start = Math.floor((sample * (file.size - SAMPLE_BYTES)) / (SAMPLES - 1));
    return file.slice(start, start + SAMPLE_BYTES);
  });
}

/** Recognises files whatever they are called, from their sizes and a megabyte spread through each. */
export async function fingerprint(files: readonly Blob[]): Promise<string> {
  const each: string[] = [];
  for (const file of files) each.push(await digest([`${file.size} `, ...samplesOf(file)]));
  return (await digest(each)).slice(0, 32);
}
