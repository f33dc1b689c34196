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
// Enough of a fragment's head to reach its time.
const HEAD_BYTES = 128;
const ENTRY_BYTES = 19;

interface Fragment {
  offset: number;
  /** In the track's own ticks. */
  time: bigint;
}

export function writeAll(file: OpenFile, bytes: Uint8Array, at: number): void {
  if (file.write(bytes, { at }) !== bytes.length) throw new DOMException('The disk is full.', 'QuotaExceededError');
  file.flush();
}

/** A `moof` of one track holds `mfhd` and then `traf`, which starts with `tfhd` and a 64-bit `tfdt`. */
function timeIn(moof: DataView): bigint {
  const tfhd = 8 + moof.getUint32(8) + 8;
  return moof.getBigUint64(tfhd + moof.getUint32(tfhd) + 12);
}

/** The `mfra` box that ends a finished file. Without it, a seek has to read every fragment before its own. */
function indexOf(fragments: readonly Fragment[]): Uint8Array {
  const tfra = 24 + ENTRY_BYTES * fragments.length;
  const bytes = new Uint8Array(8 + tfra + 16);
  const view = new DataView(bytes.buffer);
  const box = (offset: number, type: string, length: number, ...words: number[]): void => {
    view.setUint32(offset, length);
    bytes.set(new TextEncoder().encode(type), offset + 4);
    for (const [index, word] of words.entries()) view.setUint32(offset + 8 + 4 * index, word);
  };
  box(0, 'mfra', bytes.length);
  // Version 1, track 1, one-byte counters.
  box(8, 'tfra', tfra, 1 << 24, 1, 0, fragments.length);
  for (const [index, { time, offset }] of fragments.entries()) {
    const entry = 32 + ENTRY_BYTES * index;
    view.setBigUint64(entry, time);
    view.setBigUint64(entry + 8, BigInt(offset));
    // The key frame is the first sample of the first run of the first track.
    bytes.fill(1, entry + 16, entry + ENTRY_BYTES);
  }
  box(8 + tfra, 'mfro', 16, 0, bytes.length);
  return bytes;
}

/** Finishes a fragmented MP4 whose writing stopped at any point. With no whole fragment, it is left empty. */
export function mend(file: OpenFile): void {
  const size = file.getSize();
  const head = new DataView(new ArrayBuffer(HEAD_BYTES));
  const fragments: Fragment[] = [];
  let whole = 0;
  for (let offset = 0; file.read(head, { at: offset }) >= 8; ) {
    const [length, type] = [head.getUint32(0), new TextDecoder().decode(head.buffer.slice(4, 8))];
    // After a power cut, the end of a file can be zeros.
    if (length < 8 || offset + length > size || !BOXES.includes(type)) break;
    if (type === 'mfra' && whole > 0) return;
    if (type === 'moof') fragments.push({ offset, time: timeIn(head) });
    offset += length;
    if (type === 'mdat') whole = offset;
  }
  file.truncate(whole);
  if (whole > 0) writeAll(file, indexOf(fragments.filter(({ offset }) => offset < whole)), whole);
}
