/** The way back from a stored case to its recording. */
import { at } from '../case/arrays';
import type { FrameTable } from '../case/frame-table';
import { seriesIn, timingOf } from '../sources/image-series';
import type { Progress } from '../storage/backup';
import { loadCase } from '../storage/cases';
import { recordedFile } from '../storage/recorded';
import type { Source } from '../video/recording';
import type { Located, Picked } from './cases';
import { type Folder, readFolder } from './folders';
import type { CaseSummary } from './store';

declare global {
  interface FileSystemHandle {
    queryPermission(): Promise<PermissionState>;
    requestPermission(): Promise<PermissionState>;
  }
}

export function videosAt(picked: readonly Picked[]): Located {
  const handles = picked.map(({ handle }) => handle);
  return {
    kind: 'file',
    source: { kind: 'videos', files: picked.map(({ file }) => file) },
    fileNames: picked.map(({ file }) => file.name),
    handles: handles.every((handle) => handle !== undefined) ? handles : undefined,
  };
}

export function imagesAt(series: readonly File[], table: FrameTable, folder?: Folder): Located {
  return {
    kind: 'images',
    source: { kind: 'images', files: [...series], rate: timingOf(table).rate, table },
    fileNames: [folder?.name ?? at(series, 0).name],
    handles: folder?.handle && [folder.handle],
  };
}

async function mayRead(handle: FileSystemHandle, mayPrompt: boolean): Promise<boolean> {
  // One click allows one prompt, so a case of several files can take several.
  const state = await (mayPrompt ? handle.requestPermission() : handle.queryPermission()).catch(() => 'denied');
  return state === 'granted';
}

/** Nothing, if the user has to find it. What is there now may be another recording. Only a click may prompt. */
export async function locate(
  summary: CaseSummary,
  mayPrompt: boolean,
  progress?: Progress,
): Promise<Located | undefined> {
  const { id, handles = [], isRecordedHere } = summary;
  const recorded = isRecordedHere && (await recordedFile(id));
  if (recorded) return { kind: 'file', source: { kind: 'videos', files: [recorded] } };
  const picked: Picked[] = [];
  for (const handle of handles) {
    if (!(await mayRead(handle, mayPrompt))) return undefined;
    if (handle.kind === 'directory') {
      const folder = await readFolder(handle, progress).catch(() => undefined);
      const series = seriesIn(folder?.picked.map(({ file }) => file) ?? []);
      return series.length > 0 ? imagesAt(series, (await loadCase(id)).table, folder) : undefined;
    }
    const file = await handle.getFile().catch(() => undefined);
    if (!file) return undefined;
    picked.push({ file, handle });
  }
  return picked.length > 0 ? videosAt(picked) : undefined;
}

/** By case, the recordings that this tab has opened. */
export const inHand = new Map<string, Source>();
