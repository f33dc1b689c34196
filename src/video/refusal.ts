/** Why a file cannot be used, and what to do about it. It completes a sentence that starts with the file's name. */
export class Refusal extends Error {}

export const COPY_AGAIN = 'Copy it again from the recorder.';
export const CUT_OFF = `is cut off: the recording or the copy did not finish. ${COPY_AGAIN}`;
export const NO_VIDEO = 'has no video in it. Choose the file with the pictures.';
export const NO_FRAMES = `has no complete frame in it: it is cut off or damaged. ${COPY_AGAIN}`;
export const DAMAGED = `cannot be read: it is cut off or damaged. ${COPY_AGAIN}`;
const GONE = 'can no longer be read: it was moved or changed, or its drive was unplugged. Open it again.';

/** What stands in the way, if it is something other than the file's own bytes. */
export function obstacleIn(error: unknown): string | undefined {
  if (error instanceof Refusal) return error.message;
  return error instanceof Error && ['NotReadableError', 'NotFoundError'].includes(error.name) ? GONE : undefined;
}
