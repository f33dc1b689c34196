import Dexie, { liveQuery } from 'dexie';
import type { FrameTable } from '../case/frame-table';
import { tidyName } from '../case/vocabulary';
import { writeCaseFile } from '../formats/case-file';
import { storageFault } from '../storage/autosave';
import { backUp, caseFileOf, restore } from '../storage/backup';
import { deleteCase, listCases, loadCase, updateCase } from '../storage/cases';
import { forgetChronicles } from '../storage/chronicles';
import { forgetFeatures } from '../storage/features';
import { takeLock } from '../storage/lock';
import { deleteRecorded, recordedFile } from '../storage/recorded';
import { forgetScreening } from '../storage/screenings';
import { lookForSample, open, openPractice, openSample, openWithoutRecording } from './cases';
import { download, stemOf } from './exporting';
import { locate } from './locating';
import { hint, report, runJob } from './notices';
import { seekToFrame } from './playback';
import { recoverRecordings } from './recovering';
import { showScreen } from './screens';
import { type CaseSummary, useApp } from './store';

/** Opens a stored case, asking for its file if there is no way back to it. Only a click may prompt or download. */
export async function reopen(summary: CaseSummary, clicked = true): Promise<void> {
  const { recording } = summary;
  if (!recording.fingerprint)
    return runJob(`Opening ${summary.title}`, (progress) => openWithoutRecording(summary, progress));
  if (recording.kind === 'practice') return openPractice(summary);
  if (recording.kind === 'sample' && (clicked || useApp.getState().sampleIsLocal)) return openSample(summary);
  await runJob(`Opening ${summary.title}`, async (progress) => {
    const located = await locate(summary, clicked, progress);
    if (located) await open({ ...located, wanted: summary }, progress);
  });
  if (useApp.getState().current?.id !== summary.id) useApp.setState({ dialog: { kind: 'find video', summary } });
}

let restoring: Promise<unknown> = Promise.resolve();

/** Keeps the list current, from any tab, while a screen shows it. Returns how to stop. */
export function watchLibrary(): () => void {
  // Listing every case again for each one that a backup brings would take longer than the restoring.
  const subscription = liveQuery(() => Dexie.Promise.resolve(restoring).then(listCases)).subscribe({
    next: (library) => useApp.setState({ library }),
    error: (error) => report(`The library cannot be read. ${storageFault(error)}`),
  });
  return () => subscription.unsubscribe();
}

/** Shows a stored case in Review, at a frame that is chosen from its frame table. */
export async function openAt(id: string, frameIn: (table: FrameTable) => number, clicked = true): Promise<void> {
  const { current } = useApp.getState();
  useApp.setState({ dialog: undefined });
  if (current?.id === id) {
    showScreen('review');
    return seekToFrame(frameIn(current.table));
  }
  const { summary, table } = await loadCase(id);
  // Stored, so that it still holds if the recording has to be chosen again first.
  const place = { set: '', ...summary.place, frame: frameIn(table), screen: 'review' as const };
  await updateCase(id, { place });
  await reopen({ ...summary, place }, clicked);
}

/** An address ends in a case's id and, if it is a link to a moment, a frame. */
async function followAddress(): Promise<void> {
  const [id, frame] = location.hash.slice(1).split('/');
  const summary = id ? (await listCases().catch(() => [])).find((each) => each.id === id) : undefined;
  if (frame === undefined) return summary && useApp.getState().current?.id !== id ? reopen(summary, false) : undefined;
  if (!summary)
    throw new Error(
      'That link is to a case that this browser does not have. A link works only where it was copied, and until its case is deleted or rearranged.',
    );
  const frameIn = ({ times }: FrameTable): number => {
    if (/^\d+$/.test(frame) && Number(frame) < times.length) return Number(frame);
    throw new Error(`That link is to frame "${frame}", and "${summary.title}" has frames 0 to ${times.length - 1}.`);
  };
  await openAt(summary.id, frameIn, false);
  // Or following the same link again would change nothing.
  history.replaceState(null, '', `#${id}`);
}

export const linkTo = (id: string, frame: number): string => new URL(`#${id}/${frame}`, location.href).href;

/** After a reload, goes back to the case in the address. After a crash, makes cases of what was being recorded. */
export async function resume(): Promise<void> {
  await lookForSample();
  void recoverRecordings();
  addEventListener('hashchange', () => followAddress().catch(report));
  await followAddress().catch(report);
}

/** What was worked out from a case and its pictures. */
export async function forgetCaches({ id, recording: { fingerprint } }: CaseSummary): Promise<void> {
  await forgetChronicles([id]);
  if (fingerprint) await Promise.all([forgetFeatures(fingerprint), forgetScreening(fingerprint)]);
}

export async function removeCase(summary: CaseSummary): Promise<void> {
  const { id, title, isRecordedHere } = summary;
  const lock = await takeLock(`case ${id}`, false, () => {});
  if (!lock) return report(`"${title}" is open in another tab. Close it there first.`);
  const question = isRecordedHere
    ? `Delete "${title}" with its recording, labels and notes? This cannot be undone. Unless you saved the recording as a file, there is no other copy.`
    : `Delete the labels and notes of "${title}"? This cannot be undone. The video file is not touched, and lessons keep their clips of it.`;
  const remove = async (): Promise<void> => {
    // The video first: with its case gone, nothing would lead to it.
    if (isRecordedHere) await deleteRecorded(id, 'mp4');
    await Promise.all([deleteCase(id), forgetCaches(summary)]);
  };
  if (confirm(question)) await remove().catch(report);
  await lock.release();
}

/** The very file, so that the case knows it again on any machine. */
export async function saveRecording({ id, title }: Pick<CaseSummary, 'id' | 'title'>): Promise<void> {
  const file = await recordedFile(id);
  if (!file) return report(`The recording of "${title}" is no longer in this browser.`);
  const warning =
    'This saves the original, for your own keeping. Nothing in it is hidden: it has any view outside the body, and any burned-in text. To share it, export a clip instead.';
  if (confirm(warning)) download(`${stemOf(title)}.mp4`, file);
}

export function renameCase({ id, title }: Pick<CaseSummary, 'id' | 'title'>): void {
  const typed = tidyName(prompt('Name of the case. Exports carry it, so leave the patient out.', title) ?? '');
  if (!typed) return;
  updateCase(id, { title: typed }).catch(report);
  useApp.setState(({ current }) => (current?.id === id ? { current: { ...current, title: typed } } : {}));
}

export function exportStoredCase({ id, title }: CaseSummary): void {
  caseFileOf(id).then((file) => download(`${stemOf(title)}.trocar`, writeCaseFile(file)), report);
}

export function backUpLibrary(): Promise<void> {
  return runJob('Backing up the library', async (progress) => {
    const { zip, faults } = await backUp(progress);
    download(`trocar-backup-${new Date().toISOString().slice(0, 10)}.zip`, zip);
    if ((await listCases()).some(({ isRecordedHere }) => isRecordedHere))
      hint('The backup has no video. Save each live recording from its row in the library.');
    if (faults.length > 0) throw new Error(`The backup leaves out what cannot be read. ${faults.join(' ')}`);
  });
}

export function restoreLibrary(file: File): Promise<void> {
  return runJob('Restoring the library', async (progress) => {
    const outcome = restore(file, progress);
    restoring = outcome.catch(() => {});
    const { added, present, models, lessons, faults } = await outcome;
    hint(
      `Cases restored: ${added}. Already in the library: ${present}.${models > 0 ? ` Models: ${models}.` : ''}${lessons ? ` Lessons: ${lessons}.` : ''}`,
    );
    if (faults.length > 0) throw new Error(faults.join(' '));
  });
}
