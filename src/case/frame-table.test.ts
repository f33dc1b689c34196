import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseFrames, frameAt, framesEvery, joinTables, steadyTable, timeOf } from './frame-table';
import { fillWindow, Grid } from './grid';
import { spanWithin, zoomSpan } from './span';

fc.configureGlobal({ seed: 1 });

const variableTable = fc.array(fc.integer({ min: 1, max: 1500 }), { minLength: 1, maxLength: 200 }).map((gaps) => {
  const ends = gaps.map((_, frame) => gaps.slice(0, frame + 1).reduce((sum, gap) => sum + gap) / 1000);
  return { times: Float64Array.from([0, ...ends.slice(0, -1)]), duration: ends.at(-1) };
});

test('a frame is found from its own time, and until the next one appears', () => {
  fc.assert(
    fc.property(variableTable, (table) =>
      table.times.every(
        (time, frame) => frameAt(table, time) === frame && frameAt(table, timeOf(table, frame + 1) - 1e-4) === frame,
      ),
    ),
  );
});

test('a line a second is the first frame at or after each whole second, once', () => {
  fc.assert(
    fc.property(variableTable, (table) => {
      const firsts = Array.from({ length: Math.ceil(table.duration) }, (_, second) =>
        table.times.findIndex((time) => time >= second),
      );
      expect(chooseFrames(table)).toEqual([...new Set(firsts)].filter((frame) => frame >= 0));
    }),
  );
  expect(chooseFrames(steadyTable(91, 30000 / 1001))).toEqual([0, 30, 60, 90]);
  expect(chooseFrames(steadyTable(7, 25), 3)).toEqual([0, 3, 6]);
});

test('the grid keeps 0.2 s at any rate, for three hours and across joins', () => {
  for (const [rate, step] of [
    [25, 5],
    [30, 6],
    [60, 12],
  ]) {
    const frames = framesEvery(joinTables(Array(3).fill(steadyTable(3600 * rate + 1, rate))), 0.2);
    expect(frames.length).toBe(54_001);
    expect(frames.every((frame, slot) => frame === slot * step)).toBe(true);
  }
});

test('a window is the frame and the four grid frames before it, repeating where there are none', () => {
  const windowOf = (rate, frame) => [...fillWindow(new Grid(steadyTable(200, rate)).before(frame), frame), frame];
  expect(windowOf(25, 100)).toEqual([80, 85, 90, 95, 100]);
  expect(windowOf(25, 103)).toEqual([85, 90, 95, 100, 103]);
  expect(windowOf(25, 7)).toEqual([0, 0, 0, 5, 7]);
  expect(windowOf(25, 0)).toEqual([0, 0, 0, 0, 0]);
  expect(windowOf(1, 9)).toEqual([8, 8, 8, 8, 9]);
  expect(windowOf(0.25, 9)).toEqual([9, 9, 9, 9, 9]);
});

test('zooming keeps its pivot in place, and never leaves the recording', () => {
  expect(zoomSpan({ from: 0, to: 100 }, 100, 4, 40)).toEqual({ from: 30, to: 55 });
  expect(zoomSpan({ from: 30, to: 55 }, 100, 0, 40)).toEqual({ from: 0, to: 100 });
  const seconds = fc.double({ min: 0.04, max: 1e4, noNaN: true });
  fc.assert(
    fc.property(seconds, seconds, seconds, seconds, (duration, from, length, factor) => {
      const span = zoomSpan(spanWithin(duration, from, length), duration, factor, from);
      return span.from >= 0 && span.from < span.to && span.to <= duration + 1e-9;
    }),
  );
});
