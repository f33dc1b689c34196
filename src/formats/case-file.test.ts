import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ZodError } from 'zod';
import { newDocument } from '../case/document';
import { readCaseFile, writeCaseFile } from './case-file';

function written(times) {
  const duration = times.at(-1) + 1;
  const recording = { fingerprint: '', kind: 'file', width: 2, height: 2, duration };
  return writeCaseFile({ title: '', recording, table: { times, duration }, document: newDocument(), analyses: [] });
}

test('frame times come back exactly, and a steady rate takes no room', () =>
  fc.assert(
    fc.property(
      fc.constantFrom([512, 12800], [1001, 30000], [1001, 60000], [1, 24], [1, 7]),
      fc.integer({ min: 1, max: 3000 }),
      fc.boolean(),
      ([step, scale], frames, stumbles) => {
        const times = new Float64Array(frames).map((_, frame) => (frame * step) / scale);
        if (stumbles) times[frames - 1] += 1e-9;
        const text = written(times);
        expect(readCaseFile(JSON.parse(text)).table.times).toEqual(times);
        if (!stumbles && scale !== 7) expect(text.length).toBeLessThan(written(Float64Array.of(0)).length + 50);
      },
    ),
    { seed: 1, numRuns: 40 },
  ));

test('more frames than a recording can have are refused before any is made', () => {
  const file = { ...JSON.parse(written(Float64Array.of(0))), times: { frames: 1e9, ticks: 1 } };
  expect(() => readCaseFile(file)).toThrow(ZodError);
});
