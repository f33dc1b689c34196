import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gapsIn, withLostFrames } from './lost-frames';
import { indexPackets } from './packet-index';

const indexOf = (frames, timeOf) =>
  indexPackets(frames.map((frame) => ({ timestamp: timeOf(frame), duration: 0, isKey: frame % 20 === 0 })));

test('whichever packets are lost, the others keep their numbers, even with times rounded to milliseconds', () => {
  const stretches = fc.array(fc.tuple(fc.integer({ min: 1, max: 800 }), fc.integer({ min: 1, max: 150 })), {
    maxLength: 4,
  });
  fc.assert(
    fc.property(stretches, fc.constantFrom(25, 30000 / 1001, 60000 / 1001), (losses, rate) => {
      const isLost = (frame) => losses.some(([start, length]) => frame >= start && frame < start + length);
      const all = [...Array(1000).keys()];
      const kept = all.filter((frame) => !isLost(frame));
      const found = indexOf(kept, (frame) => Math.round((1000 * frame) / rate) / 1000);
      const { table, frameOfPacket, lost } = withLostFrames(found, gapsIn(found));
      const isMarked = (frame) => lost.some(({ start, end }) => frame >= start && frame < end);
      expect(table.times).toHaveLength(1000);
      expect(all.filter((frame) => isLost(frame) && !isMarked(frame))).toEqual([]);
      expect(kept.filter((frame, packet) => !isMarked(frame) && frameOfPacket[packet] !== frame)).toEqual([]);
      expect(kept.filter((frame, packet) => !isMarked(frameOfPacket[packet]) && isMarked(frame))).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('a loss reaches to the next key frame, and no further', () => {
  const found = indexOf([...Array(100).keys()].toSpliced(25, 5), (frame) => frame / 25);
  expect(withLostFrames(found, gapsIn(found)).lost).toEqual([{ start: 25, end: 40 }]);
});

test('a variable rate has no gaps', () => {
  const frames = [...Array(100).keys()].filter((frame) => frame < 40 || frame % 3 === 0);
  expect(gapsIn(indexOf(frames, (frame) => frame / 25))).toEqual([]);
});
