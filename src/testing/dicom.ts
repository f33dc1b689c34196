const UNDEFINED_LENGTH = 0xffff_ffff;
const H264_SYNTAX = '1.2.840.10008.1.2.4.102.1';

function element(tag: number, type: string, value: Uint8Array | string = '', length?: number): Buffer {
  const given = Buffer.from(value);
  const bytes = given.length % 2 ? Buffer.concat([given, Buffer.from(/PN|LO|CS/.test(type) ? ' ' : '\0')]) : given;
  const isLong = ['OB', 'SQ', 'UN'].includes(type);
  const header = Buffer.alloc(isLong ? 12 : 8);
  header.writeUInt16LE(tag >>> 16, 0);
  header.writeUInt16LE(tag & 0xffff, 2);
  header.write(type, 4);
  if (type && !isLong) header.writeUInt16LE(bytes.length, 6);
  else header.writeUInt32LE(length ?? bytes.length, isLong ? 8 : 4);
  return Buffer.concat([header, bytes]);
}

const item = (value?: Uint8Array | string): Buffer => element(0xfffe_e000, '', value);

const sequence = (tag: number, type: string, ...items: Buffer[]): Buffer =>
  Buffer.concat([element(tag, type, '', UNDEFINED_LENGTH), ...items, element(0xfffe_e0dd, '')]);

const openItem = (...elements: Buffer[]): Buffer =>
  Buffer.concat([element(0xfffe_e000, '', '', UNDEFINED_LENGTH), ...elements, element(0xfffe_e00d, '')]);

/** A DICOM file round `video`, with a made-up patient, a private sequence, and an icon with pixel data of its own. */
export function dicomOf(video: Uint8Array, fragmentBytes = 1000, syntax = H264_SYNTAX): Buffer {
  const fragments = Array.from({ length: Math.ceil(video.length / fragmentBytes) }, (_, index) =>
    item(video.subarray(index * fragmentBytes, (index + 1) * fragmentBytes)),
  );
  return Buffer.concat([
    Buffer.alloc(128),
    Buffer.from('DICM'),
    element(0x0002_0001, 'OB', '\0\x01'),
    element(0x0002_0010, 'UI', syntax),
    element(0x0008_0060, 'CS', 'ES'),
    sequence(0x0009_1001, 'UN', openItem(element(0x0009_1002, '', 'PLANTED-NOTE'))),
    element(0x0010_0010, 'PN', 'PLANTED^PATIENT'),
    element(0x0010_0020, 'LO', 'PLANTED-ID'),
    sequence(0x0088_0200, 'SQ', openItem(sequence(0x7fe0_0010, 'OB', item(), item('an icon')))),
    sequence(0x7fe0_0010, 'OB', item(), ...fragments),
  ]);
}
