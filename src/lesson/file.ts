/** A lesson as text, and as one zip of that text and its media. */
import { unzipSync } from 'fflate';
import { z } from 'zod';
import { messageOf } from '../case/errors';
import { faultOf } from '../formats/schemas';
import { ZipWriter } from '../formats/zip';
import { sha256 } from '../video/fingerprint';
import { type Lesson, LIMITS, lessonSchema, mediaOf } from './lesson';

export const LESSON_ENDING = '.trocar-lesson';
export const LESSON_FILE = /\.trocar-lesson$/i;

const FORMAT = 'trocar-lesson';
const VERSION = 1;
const TEXT_NAME = 'lesson.json';
// The zip library does not check a zip's own sums.
const SUM_NAME = 'lesson.sha256';
const MEDIA_NAME = /^[0-9a-f]{32}\.(mp4|jpg|webm|heat)$/;
const MAX_TEXT_BYTES = 50e6;
export const MAX_LESSON_BYTES = LIMITS.bytes + MAX_TEXT_BYTES;

const TYPES = { mp4: 'video/mp4', jpg: 'image/jpeg', webm: 'audio/webm', heat: 'application/octet-stream' };
type Ending = keyof typeof TYPES;

/** Named by its hash, so that it is stored once and damage shows. */
export async function mediumOf(content: BlobPart, ending: Ending): Promise<File> {
  const blob = new Blob([content]);
  return new File([blob], `${(await sha256(blob)).slice(0, 32)}.${ending}`, { type: TYPES[ending] });
}

/** The same text for the same lesson, whatever order its fields were made in. */
export function textOf(value: unknown): string {
  const plain = (_: string, part: unknown): unknown =>
    part instanceof File
      ? part.name
      : part && typeof part === 'object' && !Array.isArray(part)
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
        : part;
  return JSON.stringify(value, plain);
}

export const lessonText = (lesson: Lesson): string => textOf({ format: FORMAT, version: VERSION, ...lesson });

const headSchema = z.object({
  format: z.literal(FORMAT, 'it is not a lesson'),
  version: z.literal(VERSION, 'it comes from a newer Trocar'),
});

export function lessonIn(text: string, media: readonly File[]): Lesson {
  const json: unknown = JSON.parse(text);
  headSchema.parse(json);
  return lessonSchema(new Map(media.map((file) => [file.name, file]))).parse(json);
}

/** With nothing that leads back to a case. */
export const forOthers = (lesson: Lesson): Lesson => ({
  ...lesson,
  clips: lesson.clips.map(({ origin: _, ...clip }) => clip),
});

export async function writeLessonFile(lesson: Lesson, progressed?: (share: number) => void): Promise<Blob> {
  const zip = new ZipWriter();
  const text = lessonText(lesson);
  zip.addText(TEXT_NAME, text);
  zip.addText(SUM_NAME, await sha256(new Blob([text])));
  const media = mediaOf(lesson);
  for (const [index, file] of media.entries()) {
    zip.addBytes(file.name, new Uint8Array(await file.arrayBuffer()));
    progressed?.((index + 1) / media.length);
  }
  return zip.finish();
}

const TOO_LARGE = `It is over the limit for a lesson: ${LIMITS.bytes / 1e9} GB of clips and ${MAX_TEXT_BYTES / 1e6} MB of text.`;
const COPY_AGAIN = 'Copy it again, or ask for a new export.';

function unpacked(bytes: Uint8Array): Record<string, Uint8Array> {
  let [total, isTooLarge] = [0, false];
  let entries: Record<string, Uint8Array>;
  try {
    entries = unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        if (name !== TEXT_NAME && name !== SUM_NAME && !MEDIA_NAME.test(name)) return false;
        total += Math.max(size, originalSize);
        isTooLarge ||= total > MAX_LESSON_BYTES || (!MEDIA_NAME.test(name) && originalSize > MAX_TEXT_BYTES);
        return !isTooLarge;
      },
    });
  } catch (cause) {
    throw new Error(`It is cut off, or is not a lesson. ${COPY_AGAIN}`, { cause });
  }
  if (isTooLarge) throw new Error(TOO_LARGE);
  return entries;
}

export async function readLessonFile(file: Blob, name: string): Promise<Lesson> {
  try {
    if (file.size > MAX_LESSON_BYTES) throw new Error(TOO_LARGE);
    const { [TEXT_NAME]: text, [SUM_NAME]: sum, ...entries } = unpacked(new Uint8Array(await file.arrayBuffer()));
    if (!text) throw new Error(`It has no ${TEXT_NAME}, so it is not a lesson.`);
    const hash = await sha256(new Blob([text as Uint8Array<ArrayBuffer>]));
    if (!new TextDecoder().decode(sum).startsWith(hash)) throw new SyntaxError('Its sum differs.');
    const media: File[] = [];
    for (const [entry, bytes] of Object.entries(entries)) {
      const medium = await mediumOf(bytes as Uint8Array<ArrayBuffer>, entry.replace(/.*\./, '') as Ending);
      if (medium.name !== entry) throw new Error(`A clip in it is damaged. ${COPY_AGAIN}`);
      media.push(medium);
    }
    return lessonIn(new TextDecoder().decode(text), media);
  } catch (cause) {
    const reason =
      cause instanceof z.ZodError
        ? `It is not as a lesson must be: ${faultOf(cause)}.`
        : cause instanceof SyntaxError
          ? `Its text is damaged. ${COPY_AGAIN}`
          : messageOf(cause);
    throw new Error(`${name} cannot be read. ${reason}`, { cause });
  }
}
