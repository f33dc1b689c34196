/** Recordings of live sources, in the browser's own file system. Each is named after its case. */

/** The reserve holds room while the recording is made, and gives it up to the labels at the end. */
type Ending = 'mp4' | 'reserve';

const folder = async (): Promise<FileSystemDirectoryHandle> =>
  (await navigator.storage.getDirectory()).getDirectoryHandle('recorded', { create: true });

const unlessMissing = (error: Error): undefined => {
  if (error.name !== 'NotFoundError') throw error;
};

export async function recordedHandle(id: string, ending: Ending, create = false): Promise<FileSystemFileHandle> {
  return (await folder()).getFileHandle(`${id}.${ending}`, { create });
}

export async function recordedFile(id: string): Promise<File | undefined> {
  return (await recordedHandle(id, 'mp4').catch(unlessMissing))?.getFile();
}

export async function deleteRecorded(id: string, ending: Ending): Promise<void> {
  await (await folder()).removeEntry(`${id}.${ending}`).catch(unlessMissing);
}
