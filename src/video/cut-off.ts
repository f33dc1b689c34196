// Mediabunny reports a file that stops short as having no video, or plays what is left without a word.

/** An MP4's or QuickTime file's top-level boxes each state their length, and one must be the index. */
export async function isCutOffMp4(file: Blob): Promise<boolean> {
  // A fragmented file that was finished ends with its index of fragments, which spares a walk through them all.
  if ((await file.slice(-16, -8).text()) === '\0\0\0\x10mfro') return false;
  let indexed = false;
  for (let offset = 0; offset + 8 <= file.size; ) {
    const header = new DataView(await file.slice(offset, offset + 16).arrayBuffer());
    const type = new TextDecoder().decode(header.buffer.slice(4, 8));
    const stated = header.getUint32(0);
    const length = stated === 1 && header.byteLength === 16 ? Number(header.getBigUint64(8)) : stated;
    indexed ||= type === 'moov';
    // Recorders may append padding or notes of their own, which are no box at all.
    if (offset + length > file.size) return !indexed || ['mdat', 'moov', 'moof'].includes(type);
    if (length < 8) break;
    offset += length;
  }
  return !indexed;
}

/** A Matroska or WebM file is a header and a segment, which each state their length unless recorded live. */
export async function isCutOffMatroska(file: Blob): Promise<boolean> {
  let offset = 0;
  for (let element = 0; element < 2; element++) {
    // After a four-byte name, the length's leading zeros say how many bytes it has.
    const [first = 0, ...rest] = new Uint8Array(await file.slice(offset + 4, offset + 12).arrayBuffer());
    const width = Math.clz32(first) - 23;
    const digits = [first & (0xff >> width), ...rest.slice(0, width - 1)];
    const isUnknown = digits.every((digit, place) => digit === (place === 0 ? 0xff >> width : 0xff));
    if (isUnknown) return false;
    offset += 4 + width + digits.reduce((length, digit) => length * 256 + digit);
  }
  return offset > file.size;
}

/** An AVI is one RIFF chunk, or past a gigabyte several, which each state their length. */
export async function isCutOffAvi(file: Blob): Promise<boolean> {
  for (let offset = 0; (await file.slice(offset, offset + 4).text()) === 'RIFF' && offset + 8 <= file.size; ) {
    const length = new DataView(await file.slice(offset + 4, offset + 8).arrayBuffer()).getUint32(0, true);
    // One that was written to a pipe could not go back to say.
    if (length === 0xffff_ffff) return false;
    offset += 8 + length;
    if (offset > file.size) return true;
  }
  return false;
}

/** A WMV is a header and then the data, which each state their length after a sixteen-byte name. */
export async function isCutOffAsf(file: Blob): Promise<boolean> {
  let offset = 0;
  for (let object = 0; object < 2; object++) {
    if (offset + 24 > file.size) return true;
    offset += Number(new DataView(await file.slice(offset + 16, offset + 24).arrayBuffer()).getBigUint64(0, true));
  }
  return offset > file.size;
}
