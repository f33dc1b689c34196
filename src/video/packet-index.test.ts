import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexPackets } from './packet-index';

test('frames are numbered in presentation order, from the first that the edit list shows', () => {
  const order = fc.shuffledSubarray([...Array(30).keys()].slice(1), { minLength: 29 });
  fc.assert(
    fc.property(order, fc.integer({ min: -20, max: 20 }), (rest, first) => {
      const ranks = [0, ...rest];
      const index = indexPackets(
        ranks.map((rank) => ({ timestamp: (first + rank) / 4, duration: 0.25, isKey: rank === 0 })),
      );
      const hidden = Math.max(0, -first);
      expect([...index.frameOfPacket]).toEqual(ranks.map((rank) => rank - hidden));
      expect([...index.table.times]).toEqual([...Array(30 - hidden).keys()].map((frame) => frame / 4));
      expect(index.table.duration).toBe((30 - hidden) / 4);
    }),
    { seed: 1 },
  );
});

test('packets before the first key frame are not frames, and with no key frame there are none', () => {
  const packets = [0, 1, 2, 3].map((timestamp) => ({ timestamp, duration: 0, isKey: timestamp === 2 }));
  expect(indexPackets(packets)).toMatchObject({ start: 2, table: { duration: 2 }, keys: [{ packet: 2, frame: 0 }] });
  expect(indexPackets(packets.slice(0, 2))).toBeUndefined();
});
