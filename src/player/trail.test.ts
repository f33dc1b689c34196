import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { sleep } from '../case/sleep';
import { Trail } from './trail';

vi.mock('../video/copy', () => ({ copied: async (pixels) => pixels }));

function recording() {
  const counts = { open: 0, reads: 0 };
  const read = async (frame) => {
    counts.open++;
    counts.reads++;
    return { pixels: { frame, allocationSize: () => 0, close: () => counts.open-- } };
  };
  const reader = () => ({ read, entryPoint: (frame) => frame - (frame % 20), close: () => {} });
  return { counts, width: 1920, height: 1080, reader };
}

test('stepping back to the start finds every frame at hand, and decodes each once', async () => {
  const source = recording();
  const trail = new Trail(source);
  for (let frame = 200; frame > 0; frame--) {
    trail.leadTo(frame);
    await sleep(0);
    const { pixels } = trail.take(frame - 1);
    expect(pixels.frame).toBe(frame - 1);
    pixels.close();
  }
  expect(source.counts).toEqual({ open: 0, reads: 200 });
});

test('wherever it is led, and however soon, it holds no more than 100 MB and lets all of it go', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(300), fc.nat(40))), async (moves) => {
      const source = recording();
      const trail = new Trail(source);
      for (const [frame, turns] of moves) {
        trail.leadTo(frame);
        for (let turn = 0; turn < turns; turn++) await Promise.resolve();
        expect(source.counts.open).toBeLessThanOrEqual(33);
      }
      trail.leadTo(undefined);
      await sleep(0);
      expect(source.counts.open).toBe(0);
    }),
    { seed: 1, numRuns: 50 },
  ));
