/** Recordings of live sources, in the browser's own file system. Each is named after its case. */
const folder = async (): Promise<FileSystemDirectoryHandle> =>
  (await navigator.storage.getDirectory()).getDirectoryHandle('recorded', { create: true });

const unlessMissing = (error: Error): undefined => {
  if (error.name !== 'NotFoundError') throw error;
};

export async function recordedHandle(id: string, create = false): Promise<FileSystemFileHandle> {
  return (await folder()).getFileHandle(`${id}.mp4`, { create });
}

export async function recordedFile(id: string): Promise<File | undefined> {
  return (await recordedHandle(id).catch(unlessMissing))?.getFile();
}

export async function deleteRecorded(id: string): Promise<void> {
  await (await folder()).removeEntry(`${id}.mp4`).catch(unlessMissing);
}
