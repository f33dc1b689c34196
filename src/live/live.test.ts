import fc from 'fast-check';
import {
  ALL_FORMATS,
  BufferSource,
  BufferTarget,
  EncodedPacket,
  EncodedPacketSink,
  EncodedVideoPacketSource,
  Input,
  Mp4OutputFormat,
  Output,
} from 'mediabunny';
import { expect, test } from 'vitest';
import { newDocument } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { documentSchema } from '../formats/schemas';
import { mend } from './fragments';
import { journalAnalyses, journalDocument } from './journal';

/** Fragments of five frames, as the recorder's muxer writes them. Each frame's bytes are its number. */
async function written(frames) {
  const source = new EncodedVideoPacketSource('vp9');
  const output = new Output({
    format: new Mp4OutputFormat({ fastStart: 'fragmented', minimumFragmentDuration: 0.5 }),
    target: new BufferTarget(),
  });
  output.addVideoTrack(source);
  await output.start();
  for (let frame = 0; frame < frames; frame++) {
    const packet = new EncodedPacket(new Uint8Array(9).fill(frame), frame % 5 ? 'delta' : 'key', frame / 5, 0.2);
    await source.add(packet, { decoderConfig: { codec: 'vp09.00.10.08', codedWidth: 16, codedHeight: 16 } });
  }
  await output.finalize();
  return new Uint8Array(output.target.buffer);
}

function mended(given) {
  let bytes = Buffer.from(given);
  mend({
    getSize: () => bytes.length,
    read: (into, { at }) => bytes.copy(new Uint8Array(into.buffer), 0, at),
    truncate: (size) => (bytes = bytes.subarray(0, size)),
    write(added, { at }) {
      bytes = Buffer.concat([bytes.subarray(0, at), added]);
      return added.length;
    },
    flush() {},
  });
  return bytes;
}

test('wherever the writing stops, every whole fragment is kept, and each can be sought', async () => {
  const clip = await written(20);
  const outcomes = Array.from({ length: clip.length + 1 }, (_, cut) => mended(clip.subarray(0, cut)));
  const [empty, ...files] = new Map(outcomes.map((bytes) => [bytes.length, bytes])).values();
  expect(empty).toHaveLength(0);
  const found = files.map(async (bytes) => {
    const track = await new Input({ source: new BufferSource(bytes), formats: ALL_FORMATS }).getPrimaryVideoTrack();
    const packets = new EncodedPacketSink(track);
    const sought = (await packets.getKeyPacket(2.5)).data[0];
    expect(mended(bytes)).toEqual(bytes);
    return `${(await track.computePacketStats()).packetCount} ${sought} ${bytes.subarray(-12, -8)}`;
  });
  // The last was finished by the muxer.
  expect(await Promise.all(found)).toEqual(['5 0 mfro', '10 5 mfro', '15 10 mfro', '20 10 mfro', '20 10 mfro']);
  expect(mended(clip.slice().fill(0, files[1].indexOf('mfra') - 4))).toEqual(files[1]);
});

const start = { kind: 'start', document: newDocument() };
const mark = (time, lane, value?) => ({ kind: 'mark', time, lane, value });
// The device dropped the frames from 1 s to 2 s.
const table = { times: steadyTable(40, 10).times.filter((time) => time < 1 || time >= 2), duration: 4 };

test('marks and notes land on the frames that were on screen, whichever were dropped', () => {
  const { lanes, notes } = journalDocument(
    [
      start,
      mark(0.5, 'Hook', 'Hook'),
      mark(0.5, '#phase', 'Preparation'),
      mark(2.1, 'Hook'),
      { kind: 'note', time: 2.2, text: 'Bleeding' },
      mark(2.5, '#phase', 'ClippingCutting'),
      mark(3, 'Hook', 'Hook'),
      { kind: 'note', time: 4.9, text: 'Just before the crash' },
    ],
    table,
  );
  const spans = (runs) => runs.map(({ start, end, value }) => `${value} ${start} ${end}`);
  expect(spans(lanes['first/Hook'])).toEqual(['Hook 5 11', 'Hook 20 30']);
  expect(spans(lanes['first/#phase'])).toEqual(['Preparation 5 15', 'ClippingCutting 15 30']);
  expect(notes.map(({ start }) => start)).toEqual([12, 29]);
});

test('any marks make a sound document that stays within the recording', () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(60), fc.constantFrom('Hook', 'Grasper'), fc.boolean())), (presses) => {
      const marks = presses
        .sort(([a], [b]) => a - b)
        .map(([tenths, tool, on]) => mark(tenths / 10, tool, on ? tool : undefined));
      const { lanes } = documentSchema.parse(journalDocument([start, ...marks], table));
      for (const runs of Object.values(lanes)) expect(runs.at(-1).end).toBeLessThanOrEqual(30);
      expect(Object.keys(lanes)).toHaveLength(new Set(marks.flatMap(({ value }) => value ?? [])).size);
    }),
    { seed: 1 },
  ));

test('live results go to the grid frames of their times, and leave the last to the smoothing analysis', () => {
  const results = [0, 4, 10, 11, 19].map((slot) => ({ slot, scores: [slot / 32], present: [true] }));
  const [{ analysed, tools }] = journalAnalyses([{ kind: 'results', model: 'm', tools: ['Hook'], results }], table);
  expect(analysed.join('')).toBe('100011100000000');
  expect([...tools[0].scores.slice(4, 7)]).toEqual([4 / 32, 10 / 32, 11 / 32]);
});
