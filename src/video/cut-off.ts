/**
 * Whether an MP4 or QuickTime file stops short. Its top-level boxes each state their length, and one must be the index.
 * Mediabunny reports such a file as having no video, or plays what is left without a word.
 */
export async function isCutOffMp4(file: Blob): Promise<boolean> {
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
