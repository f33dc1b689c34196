/** Making a case of a live recording. One that was stopped and one that crashed take the same way. */
import { proxy } from 'comlink';
import { newDocument } from '../case/document';
import { type Entry, journalAnalyses, journalDocument } from '../live/journal';
import { makingRoom, storageFault } from '../storage/autosave';
import { neutralTitle, newCase, saveIndex } from '../storage/cases';
import { forgetEntries, journalIds, loadEntries, settleJournal } from '../storage/journal';
import { takeLock } from '../storage/lock';
import { deleteRecorded, recordedFile } from '../storage/recorded';
import { fingerprint } from '../video/fingerprint';
import { startLiveWorker } from '../workers/start-live';
import { hint, report } from './notices';
import { type CaseSummary, useApp } from './store';
import { player } from './workers';

/** Whoever records or recovers holds this, so a journal whose lock is free was interrupted. */
export const lockRecording = (id: string): ReturnType<typeof takeLock> => takeLock(`recording ${id}`, false, () => {});

async function mended(id: string): Promise<File | undefined> {
  if (!(await recordedFile(id))) return undefined;
  const { remote, stop } = startLiveWorker(report);
  await remote.mend(id).finally(stop);
  return recordedFile(id);
}

/** Gives nothing if no picture reached the disk. If it throws, the recording and its journal stay for another try. */
export async function keepRecording(
  id: string,
  progressed: (share: number) => void,
  unwritten: readonly Entry[] = [],
): Promise<CaseSummary | undefined> {
  await deleteRecorded(id, 'reserve');
  const file = await mended(id);
  if (!file?.size) {
    await deleteRecorded(id, 'mp4');
    return void (await forgetEntries(id));
  }
  const { table, width, height, index } = await player.describe({ kind: 'videos', files: [file] }, proxy(progressed));
  const entries = [...(await loadEntries(id)), ...unwritten];
  const facts = {
    fingerprint: await fingerprint([file]),
    kind: 'file',
    width,
    height,
    duration: table.duration,
  } as const;
  const made = newCase(await neutralTitle(), facts, table, journalDocument(entries, table) ?? newDocument());
  Object.assign(made.summary, { id, isRecordedHere: true });
  await makingRoom(() => settleJournal(made, journalAnalyses(entries, table)));
  if (index) await saveIndex(id, index).catch(() => {});
  return made.summary;
}

export const notKept = (error: unknown): string =>
  `A live recording is on the disk, but could not be made a case. ${storageFault(error)} Trocar tries again each time that it starts.`;

export async function recoverRecordings(): Promise<void> {
  // Not a job, which opening another case would cancel.
  const progressed = (share: number): void => hint(`Recovering a live recording… ${Math.floor(100 * share)}%`);
  // The library says what is wrong if storage cannot be read.
  for (const id of await journalIds().catch(() => [])) {
    const lock = await lockRecording(id);
    if (!lock) continue;
    try {
      progressed(0);
      // Another tab may have got there first.
      const summary = (await journalIds()).includes(id) && (await keepRecording(id, progressed));
      useApp.setState({ hint: undefined });
      if (summary)
        report(
          `A live recording was interrupted. It is in the library as "${summary.title}", with its labels and notes.`,
        );
    } catch (error) {
      report(notKept(error));
    }
    await lock.release();
  }
}
