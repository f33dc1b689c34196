import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { ALL_FORMATS, BufferSource, Input } from 'mediabunny';
import { expect, test } from 'vitest';
import { newDocument } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { documentSchema } from '../formats/schemas';
import { wholeLength } from './fragments';
import { journalAnalyses, journalDocument } from './journal';

// 75 frames, in fragments of 20.
const CLIP = new Uint8Array(readFileSync('e2e/fixtures/fragmented.mp4'));

function lengthOf(bytes) {
  const read = (into, { at }) => {
    const part = bytes.subarray(at, at + into.byteLength);
    new Uint8Array(into.buffer).set(part);
    return part.length;
  };
  return wholeLength({ getSize: () => bytes.length, read });
}

test('wherever the writing stops, every whole fragment is kept and nothing else', async () => {
  const lengths = Array.from({ length: CLIP.length + 1 }, (_, cut) => lengthOf(CLIP.subarray(0, cut)));
  const [none, ...ends] = new Set(lengths);
  expect(none).toBe(0);
  expect(ends.map((end) => lengths.indexOf(end))).toEqual(ends);
  const frames = ends.map(async (end) => {
    const input = new Input({ source: new BufferSource(CLIP.slice(0, end)), formats: ALL_FORMATS });
    return (await (await input.getPrimaryVideoTrack()).computePacketStats()).packetCount;
  });
  expect(await Promise.all(frames)).toEqual([20, 40, 60, 75, 75]);
  expect(lengthOf(CLIP.slice().fill(0, ends[1]))).toBe(ends[1]);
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
