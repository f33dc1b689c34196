import { at } from '../case/arrays';
import { caseFromFiles } from '../formats/convert';
import { labelGroups } from '../formats/data-folder';
import { LABEL_FILE, readLabelFile } from '../formats/read';
import { restoreCase } from '../storage/backup';
import { openVideo, openWithoutRecording, type Picked } from './cases';
import { stemOf } from './exporting';
import { restoreLibrary } from './library';
import { importModel } from './models';
import { hint, report, runJob } from './notices';
import { type CaseSummary, useApp } from './store';

declare global {
  interface Window {
    showOpenFilePicker?(options: { multiple: boolean }): Promise<FileSystemFileHandle[]>;
  }
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
}

function openLabels(picked: readonly Picked[]): Promise<void> {
  return runJob('Reading labels', async ({ signal }) => {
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
      useApp.setState({ dialog: { kind: 'import', files } });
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
      return { ...whole, title: group.find((file) => file.whole)?.whole?.title ?? stemOf(at(group, 0).name) };
    });
    for (const each of cases) {
      const { summary } = await restoreCase(each);
      if (cases.length === 1) await openWithoutRecording(summary, signal);
    }
    if (cases.length > 0)
      hint(
        cases.length > 1
          ? `${cases.length} cases are now in the library, with no recordings.`
          : 'Opened with no recording. To see the pictures too, drop the video and its labels together.',
      );
  });
}

/** Of label files dropped with a recording, those named after it, or all of them if none is. */
function pairedWith(video: string, labels: Picked[]): Picked[] {
  const stem = stemOf(video).toLowerCase();
  const paired = labels.filter(
    ({ file: { name } }) => name.toLowerCase().startsWith(stem) && !/\d/.test(name.charAt(stem.length)),
  );
  return paired.length > 0 ? paired : labels;
}

/** Whatever was dropped or picked: a recording, its label files, a model or a backup. */
export async function openFiles(picked: readonly Picked[], wanted?: CaseSummary): Promise<void> {
  const named = (pattern: RegExp): Picked[] => picked.filter(({ file }) => pattern.test(file.name));
  const [labels, models, backups] = [named(LABEL_FILE), named(/\.safetensors$/i), named(/\.zip$/i)];
  const videos = picked.filter((each) => ![...labels, ...models, ...backups].includes(each));
  if (videos.length > 1)
    return report(`Those are ${videos.length} recordings. Open one at a time, with its label files.`);
  for (const { file } of models) void importModel(file);
  for (const { file } of backups) await restoreLibrary(file);
  const before = useApp.getState().current;
  if (videos[0]) await openVideo(videos[0], wanted);
  // Labels that came with a recording must not land on another.
  if (labels.length === 0 || (videos[0] && useApp.getState().current === before)) return;
  const paired = videos[0] ? pairedWith(videos[0].file.name, labels) : labels;
  await openLabels(paired);
  const others = labels.filter((each) => !paired.includes(each)).map(({ file }) => file.name);
  if (others.length > 0 && !useApp.getState().problem)
    report(`Left out, as not named after the recording: ${others.join(', ')}.`);
}

export async function openDropped({ items }: DataTransfer): Promise<void> {
  // Both are asked for at once: the items are emptied when the event ends.
  const asked = [...items].map((item) => ({
    file: item.getAsFile(),
    handle: item.getAsFileSystemHandle?.().catch(() => null),
  }));
  const picked: Picked[] = [];
  for (const { file, handle } of asked) {
    const found = await handle;
    if (found?.kind === 'directory') return report(`${found.name} is a folder. Drop the files in it.`);
    if (file) picked.push({ file, handle: (found as FileSystemFileHandle | null) ?? undefined });
  }
  await openFiles(picked);
}

/** Asks for files, and opens them. `accept` narrows it to labels, a model or a backup. */
export function pickFiles(accept = '', wanted?: CaseSummary): void {
  // Only this picker gives a way back to a recording, but a scripted browser cannot answer it.
  if (!accept && window.showOpenFilePicker && !navigator.webdriver) {
    window.showOpenFilePicker({ multiple: true }).then(
      async (handles) =>
        openFiles(await Promise.all(handles.map(async (handle) => ({ handle, file: await handle.getFile() }))), wanted),
      (error: Error) => error.name === 'AbortError' || report(error),
    );
    return;
  }
  askForFiles({ accept }, (files) =>
    openFiles(
      files.map((file) => ({ file })),
      wanted,
    ),
  );
}

export function askForFiles(
  kind: { accept?: string; webkitdirectory?: boolean },
  take: (files: File[]) => unknown,
): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true }, kind);
  input.addEventListener('change', () => take([...(input.files ?? [])]));
  input.click();
}
