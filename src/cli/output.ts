import { messageOf } from '../case/errors';

/** A line of standard error that the next one replaces. It is shown only on a terminal. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

export function note(text: string): void {
  showProgress('');
  console.error(text);
}

/** Reports a failure and lets the work go on; the command will exit non-zero. */
export function fail(error: unknown, about?: string): void {
  const message = messageOf(error);
  note(`trocar: ${about && !message.includes(about) ? `${about}: ` : ''}${message}`);
  process.exitCode = 1;
}
