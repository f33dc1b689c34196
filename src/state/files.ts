import { caseFromFiles } from '../formats/convert';
import { IMAGE_FILE, labelGroups, stemOf } from '../formats/data-folder';
import { LABEL_FILE, readLabelFile } from '../formats/read';
import { RESULT_FILE } from '../formats/result-file';
import { LESSON_FILE } from '../lesson/file';
import { onImages } from '../sources/image-labels';
import { numberingOf } from '../sources/image-series';
import { restoreCase } from '../storage/backup';
import { neutralTitle, updateCase } from '../storage/cases';
import { VIDEO_FILE } from '../video/endings';
import { openWithoutRecording, type Picked } from './cases';
import { type Folder, folderOf, readFolder } from './folders';
import { restoreLibrary } from './library';
import { openMedia } from './media';
import { importModel } from './models';
import { hint, jobResult, report, runJob } from './notices';
import { importResults } from './results';
import { type CaseSummary, useApp } from './store';
import { openLesson } from './teach/exchange';

declare global {
  interface Window {
    showDirectoryPicker?(): Promise<FileSystemDirectoryHandle>;
    showOpenFilePicker?(options: { multiple: boolean }): Promise<FileSystemFileHandle[]>;
  }
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
}

function openLabels(picked: readonly Picked[]): Promise<void> {
  return runJob('Reading labels', async (progress) => {
    const files = await Promise.all(picked.map(({ file }) => readLabelFile(file, file.name)));
    const { current } = useApp.getState();
    if (current) {
      const stranger = files.find(
        ({ whole }) => whole?.recording.fingerprint && whole.recording.fingerprint !== current.recording.fingerprint,
      );
      if (stranger)
        throw new Error(
          `${stranger.name} belongs to another recording. To add it to the library, open it from the start screen.`,
        );
      const numbering = current.source.kind === 'images' && numberingOf(current.source.files);
      const placed = numbering ? files.map((file) => onImages(file, numbering, current.table)) : files;
      useApp.setState({ dialog: { kind: 'import', files: placed } });
      return;
    }
    const loose = files.filter(({ whole }) => !whole?.recording.fingerprint);
    for (const { whole } of files) {
      if (!whole?.recording.fingerprint) continue;
      hint(
        `"${whole.title}" is ${(await restoreCase(whole)).isNew ? 'now in the library' : 'in the library already'}.`,
      );
    }
    const groups = [...labelGroups(loose, ({ name }) => name).values()];
    // All are read before any is stored, so that a faulty one leaves the library as it was.
    const cases = groups.map((group) => {
      const { whole } = caseFromFiles(group, { wholePreset: true });
      return { whole, group };
    });
    for (const { whole, group } of cases) {
      const title = group.find((file) => file.whole)?.whole?.title ?? (await neutralTitle());
      const { summary } = await restoreCase({ ...whole, title });
      await updateCase(summary.id, { fileNames: group.map(({ name }) => name) });
      if (cases.length === 1) await openWithoutRecording(summary, progress);
    }
    if (cases.length > 0)
      hint(
        cases.length > 1
          ? `${cases.length} cases are now in the library, with no recordings.`
          : 'Opened with no recording. To see the pictures too, drop the video and its labels together.',
      );
  });
}

function isNamedAfter(recording: string, { file: { name } }: Picked): boolean {
  const stem = stemOf(recording).toLowerCase();
  return name.toLowerCase().startsWith(stem) && !/\d/.test(name.charAt(stem.length));
}

/** Imports the label files that came with the recording that is now open, whose files or folder have these names. */
async function openLabelsOf(names: readonly string[], labels: readonly Picked[]): Promise<void> {
  const named = labels.filter((each) => names.some((name) => isNamedAfter(name, each)));
  const isJoined = names.length > 1;
  // One part's labels count from its own start, and would land on the first part.
  const paired = isJoined ? labels.filter((each) => !named.includes(each)) : named.length > 0 ? named : labels;
  if (paired.length > 0) await openLabels(paired);
  const others = labels.filter((each) => !paired.includes(each)).map(({ file }) => file.name);
  if (others.length > 0 && !useApp.getState().problem)
    report(
      `Left out, as ${isJoined ? 'labels of one file and not of the whole case' : 'not named after the recording'}: ${others.join(', ')}.`,
    );
}

/** Whatever was dropped or picked: a recording's files or folder, its label files, a model, a backup or results. */
async function openFiles(picked: readonly Picked[], wanted?: CaseSummary, folder?: Folder): Promise<void> {
  if (useApp.getState().dialog?.kind === 'live') return report('Close the live source first.');
  const named = (pattern: RegExp, files = picked): Picked[] => files.filter(({ file }) => pattern.test(file.name));
  const [labels, models, backups] = [named(LABEL_FILE), named(/\.safetensors$/i), named(/\.zip$/i)];
  const results = named(RESULT_FILE, [...picked, ...(folder?.picked ?? [])]);
  const lessons = named(LESSON_FILE);
  const taken = new Set([...labels, ...models, ...backups, ...results, ...lessons]);
  const media = (folder?.picked ?? picked).filter((each) => !taken.has(each));
  for (const { file } of models) void importModel(file);
  for (const { file } of backups) await restoreLibrary(file);
  for (const { file } of lessons) await openLesson(file);
  // macOS leaves "._" twins on memory sticks.
  if (results.length > 0) await importResults(named(/^[^.]/, results).map(({ file }) => file));
  // A folder of results may hold a job's logs too.
  const hasRecording =
    folder && results.length > 0
      ? [VIDEO_FILE, IMAGE_FILE].some((kind) => named(kind, media).length > 0)
      : folder || media.length > 0;
  if (!hasRecording) return labels.length > 0 ? openLabels(labels) : undefined;

  const before = useApp.getState().current;
  const names = await openMedia(media, folder, wanted).catch(report);
  // Labels that came with a recording must not land on another.
  if (!names || useApp.getState().current?.visit === before?.visit) return;
  // A folder's other text files are the recorder's logs, or notes.
  const inside = named(LABEL_FILE, folder?.picked ?? []).filter(
    (each) => /^labels?\./i.test(each.file.name) || names.some((name) => isNamedAfter(name, each)),
  );
  await openLabelsOf(names, [...labels, ...inside]);
}

async function openFolder(handle: FileSystemDirectoryHandle, beside: Picked[], wanted?: CaseSummary): Promise<void> {
  const folder = await jobResult(`Reading ${handle.name}`, (progress) => readFolder(handle, progress));
  if (folder) await openFiles(beside, wanted, folder);
}

export async function openDropped({ items }: DataTransfer): Promise<void> {
  // Both are asked for at once: the items are emptied when the event ends.
  const asked = [...items].map((item) => ({
    file: item.getAsFile(),
    isFolder: item.webkitGetAsEntry()?.isDirectory,
    // On plain http, Chromium offers this and then crashes the tab.
    handle: isSecureContext ? item.getAsFileSystemHandle?.().catch(() => null) : null,
  }));
  const { dialog } = useApp.getState();
  const wanted = dialog?.kind === 'find video' ? dialog.summary : undefined;
  const picked: Picked[] = [];
  const folders: FileSystemDirectoryHandle[] = [];
  for (const { file, isFolder, handle } of asked) {
    const found = await handle;
    if (found?.kind === 'directory') folders.push(found as FileSystemDirectoryHandle);
    else if (isFolder) return report('This browser cannot take a dropped folder. Choose Folder on the start screen.');
    else if (file) picked.push({ file, handle: (found as FileSystemFileHandle | null) ?? undefined });
  }
  if (folders.length > 1) return report(`Those are ${folders.length} folders. Drop one at a time.`);
  await (folders[0] ? openFolder(folders[0], picked, wanted) : openFiles(picked, wanted));
}

// Only these pickers give a way back to a recording, but a scripted browser cannot answer them.
const pickers = (): Partial<Window> => (navigator.webdriver ? {} : window);
const unlessCancelled = (error: Error): unknown => error.name === 'AbortError' || report(error);

export function askForPicked(take: (picked: Picked[]) => unknown, accept = ''): void {
  const asked = accept ? undefined : pickers().showOpenFilePicker?.({ multiple: true });
  if (!asked) askForFiles({ accept }, (files) => take(files.map((file) => ({ file }))));
  asked
    ?.then((handles) => Promise.all(handles.map(async (handle) => ({ handle, file: await handle.getFile() }))))
    .then(take, unlessCancelled);
}

export function pickRecordingFolder(wanted?: CaseSummary): void {
  const asked = pickers().showDirectoryPicker?.();
  if (!asked) askForFiles({ webkitdirectory: true }, (files) => openFiles([], wanted, folderOf(files)));
  asked?.then((handle) => openFolder(handle, [], wanted), unlessCancelled);
}

/** Asks for files, and opens them. `accept` narrows it to labels, a model or a backup. */
export function pickFiles(accept = '', wanted?: CaseSummary): void {
  askForPicked((picked) => openFiles(picked, wanted), accept);
}

export function askForFiles(
  kind: { accept?: string; webkitdirectory?: boolean },
  take: (files: File[]) => unknown,
): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true }, kind);
  input.addEventListener('change', () => take([...(input.files ?? [])]));
  input.click();
}
