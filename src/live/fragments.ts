/** A file that can be read and written in place, which only a worker may have. */
export interface OpenFile {
  getSize(): number;
  read(into: ArrayBufferView, place: { at: number }): number;
  write(bytes: Uint8Array, place: { at: number }): number;
  truncate(size: number): void;
  flush(): void;
  close(): void;
}

declare global {
  interface FileSystemFileHandle {
    createSyncAccessHandle(): Promise<OpenFile>;
  }
}

const BOXES = ['ftyp', 'moov', 'moof', 'mdat', 'mfra'];

/** How many of a fragmented MP4's bytes make a whole file, if the writing stopped at any point. */
export function wholeLength(file: Pick<OpenFile, 'getSize' | 'read'>): number {
  const size = file.getSize();
  const header = new DataView(new ArrayBuffer(8));
  let whole = 0;
  for (let offset = 0; file.read(header, { at: offset }) === header.byteLength; ) {
    const [length, type] = [header.getUint32(0), new TextDecoder().decode(header.buffer.slice(4))];
    offset += length;
    // After a power cut, the end of a file can be zeros.
    if (length < header.byteLength || offset > size || !BOXES.includes(type)) break;
    if (type === 'mdat' || (type === 'mfra' && whole > 0)) whole = offset;
  }
  return whole;
}
