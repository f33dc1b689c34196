import { CUT_OFF, Refusal } from './refusal';

// PS3.5, sections 7.1.2 and 8.2.5 to 8.2.11. Of the header, only the transfer syntax is ever taken as a value.
const PREAMBLE = 128;
const TRANSFER_SYNTAX = 0x0002_0010;
const PIXEL_DATA = 0x7fe0_0010;
const ITEM = 0xfffe_e000;
const SEQUENCE_END = 0xfffe_e0dd;
const UNDEFINED_LENGTH = 0xffff_ffff;
const LONG_TYPES = /^(O[BDFLVW]|SQ|[SU]V|U[CNRT])$/;
const VIDEO_SYNTAX = /^1\.2\.840\.10008\.1\.2\.4\.10[0-8](\.1)?\0?$/;
// Far more than a header and its fragments have, so that nonsense is refused quickly.
const MOST_ELEMENTS = 1_000_000;
const BLOCK = 1 << 14;

interface Element {
  tag: number;
  /** Where its value begins. */
  start: number;
  length: number;
  /** How many sequences it is inside. */
  depth: number;
}

async function* elementsOf(file: Blob): AsyncGenerator<Element> {
  let block = { start: 0, bytes: new ArrayBuffer(0) };
  // For each open sequence, whether its elements state their types. Those in one of unknown type do not.
  const typed: boolean[] = [];
  for (let offset = PREAMBLE + 4, count = 0; offset + 8 <= file.size && count < MOST_ELEMENTS; count++) {
    if (offset + 12 > block.start + block.bytes.byteLength)
      block = { start: offset, bytes: await file.slice(offset, offset + BLOCK).arrayBuffer() };
    const header = new DataView(block.bytes, offset - block.start);
    const tag = header.getUint16(0, true) * 0x10000 + header.getUint16(2, true);
    const hasType = tag < ITEM && (typed.at(-1) ?? true);
    const type = hasType ? String.fromCharCode(header.getUint8(4), header.getUint8(5)) : '';
    const isLong = LONG_TYPES.test(type);
    const start = offset + (isLong ? 12 : 8);
    if (start > file.size) return;
    const length = hasType && !isLong ? header.getUint16(6, true) : header.getUint32(isLong ? 8 : 4, true);
    if (length !== UNDEFINED_LENGTH && start + length > file.size) return;
    yield { tag, start, length, depth: typed.length };
    if (tag === SEQUENCE_END) typed.pop();
    else if (length === UNDEFINED_LENGTH && tag !== ITEM) typed.push(hasType && type !== 'UN');
    offset = length === UNDEFINED_LENGTH ? start : start + length;
  }
}

/** The video inside a DICOM file, as a view of it on disk. Any other file is given back as it is. */
export async function unwrapped(file: Blob): Promise<Blob> {
  if ((await file.slice(PREAMBLE, PREAMBLE + 4).text()) !== 'DICM') return file;
  let fragments: Blob[] | undefined;
  for await (const { tag, start, length, depth } of elementsOf(file)) {
    const value = (): Blob => file.slice(start, start + length);
    if (tag === TRANSFER_SYNTAX && depth === 0 && !VIDEO_SYNTAX.test(await value().text())) {
      throw new Refusal(
        'is DICOM, but holds no MPEG-2, H.264 or HEVC video. Export it from the archive as a video or as images.',
      );
    }
    // The first item is a table of offsets.
    if (fragments && tag === SEQUENCE_END) return new Blob(fragments.slice(1));
    fragments?.push(value());
    if (tag === PIXEL_DATA && depth === 0) fragments = [];
  }
  throw new Refusal(CUT_OFF);
}
