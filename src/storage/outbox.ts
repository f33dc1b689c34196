/** Where a clip waits on disk between its encoding and the end of its download. */
const FOLDER = 'outbox';
// A page is never told that a download has ended, so a clip stays for longer than any could take.
const KEPT_MS = 15 * 60_000;

async function outbox(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER, { create: true });
}

/** Removes the clips that have had their time. One that is being written is locked, and stays. */
export async function sweepOutbox(): Promise<void> {
  const folder = await outbox();
  for await (const [name, handle] of folder.entries()) {
    const file = await (handle as FileSystemFileHandle).getFile().catch(() => undefined);
    if (Date.now() - (file?.lastModified ?? 0) >= KEPT_MS) await folder.removeEntry(name).catch(() => {});
  }
}

/** The file that `write` fills. If it fails, nothing is left. */
export async function throughOutbox(write: (file: FileSystemFileHandle) => Promise<void>): Promise<File> {
  const folder = await outbox();
  const handle = await folder.getFileHandle(crypto.randomUUID(), { create: true });
  const remove = (): Promise<void> => folder.removeEntry(handle.name).catch(() => {});
  try {
    await write(handle);
  } catch (error) {
    await remove();
    throw error;
  }
  setTimeout(remove, KEPT_MS);
  return handle.getFile();
}
