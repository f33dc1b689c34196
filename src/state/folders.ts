/** The files directly in a folder. */
import pMap from 'p-map';
import { at } from '../case/arrays';
import { MAX_FOLDER_FILES, naturalOrder } from '../formats/data-folder';
import type { Progress } from '../storage/backup';
import type { Picked } from './cases';

declare global {
  interface FileSystemDirectoryHandle {
    values(): AsyncIterable<FileSystemFileHandle | FileSystemDirectoryHandle>;
  }
}

const FILES_AT_ONCE = 64;

export interface Folder {
  name: string;
  picked: Picked[];
  /** The names of the folders in it, in natural order. */
  inner: string[];
  handle?: FileSystemDirectoryHandle;
}

export async function readFolder(handle: FileSystemDirectoryHandle, progress?: Progress): Promise<Folder> {
  const [files, inner] = [[] as FileSystemFileHandle[], [] as string[]];
  for await (const entry of handle.values()) {
    progress?.signal.throwIfAborted();
    if (entry.kind === 'directory') inner.push(entry.name);
    else if (files.push(entry) > MAX_FOLDER_FILES)
      throw new Error(
        `${handle.name} has more than ${MAX_FOLDER_FILES.toLocaleString('en')} files, which is the limit.`,
      );
  }
  const pick = async (entry: FileSystemFileHandle, index: number): Promise<Picked> => {
    if (index % 500 === 499) progress?.progressed(index / files.length);
    return { handle: entry, file: await entry.getFile() };
  };
  const picked = await pMap(files, pick, { concurrency: FILES_AT_ONCE, signal: progress?.signal });
  return { name: handle.name, handle, picked, inner: inner.sort(naturalOrder) };
}

/** From a folder input, which gives the files at every depth. */
export function folderOf(files: readonly File[]): Folder {
  const paths = files.map(({ webkitRelativePath }) => webkitRelativePath.split('/'));
  return {
    name: paths[0]?.[0] ?? 'That folder',
    picked: files.filter((_, index) => at(paths, index).length === 2).map((file) => ({ file })),
    inner: [...new Set(paths.filter(({ length }) => length > 2).map((path) => at(path, 1)))].sort(naturalOrder),
  };
}
