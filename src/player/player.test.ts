import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { steadyTable } from '../case/frame-table';
import { itemAt } from '../case/intervals';
import { Player } from './player';

const after = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  vi.stubGlobal('requestAnimationFrame', (callback) => setTimeout(callback, 16));
  vi.stubGlobal('cancelAnimationFrame', (timer) => clearTimeout(timer));
  vi.stubGlobal('navigator', { hardwareConcurrency: 2 });
  vi.stubGlobal(
    'OffscreenCanvas',
    class {
      getContext() {}
    },
  );
});
afterEach(() => vi.useRealTimers());
vi.mock('../video/copy', () => ({ copied: async (pixels) => pixels }));

/** A player on a simulated clock, whose decoder and model take the given milliseconds for a frame. */
async function simulate({ decoding = 2, analysing = 10, damage }) {
  const open = new Set();
  const pixels = () => {
    const frame = { clone: pixels, allocationSize: () => 0, close: () => expect(open.delete(frame)).toBe(true) };
    open.add(frame);
    return frame;
  };
  const reader = {
    read: (frame) => after(decoding).then(() => ({ pixels: pixels(), damage: damage && itemAt([damage], frame) })),
    entryPoint: (frame) => frame,
    close() {},
  };
  const views = [];
  const player = new Player(
    { table: steadyTable(10_000, 25), width: 854, height: 480, reader: () => reader, close() {} },
    { viewed: (view) => views.push(view), failed: expect.unreachable },
  );
  const analysed = new Set();
  let turn = Promise.resolve();
  player.setAnalyst((frame, picture, hurry) => {
    const window = [1, 2, 3, 4].map((back) => 5 * (Math.ceil(frame / 5) - back)).filter((earlier) => earlier >= 0);
    const provisional = hurry && window.some((earlier) => !analysed.has(earlier));
    for (const done of hurry ? [frame] : [...window, frame]) analysed.add(done);
    turn = turn.then(() => after(analysing)).then(() => picture.pixels.close());
    return turn.then(() => ({ frame, provisional }));
  });
  await vi.advanceTimersByTimeAsync(3000);
  const play = async (seconds) => {
    views.length = 0;
    player.togglePlaying();
    await vi.advanceTimersByTimeAsync(1000 * seconds);
    return views.slice(views.length / 4);
  };
  return { player, views, open, play };
}

const share = (views, holds) => views.filter(holds).length / views.length;

test('a fast model reads every frame before it is shown', async () => {
  const { play, views } = await simulate({ analysing: 30 });
  await play(10);
  expect(views.map(({ frame }) => frame)).toEqual([...Array(251).keys()]);
  expect(views.every(({ frame, reading }) => reading.frame === frame && !reading.provisional)).toBe(true);
});

test('after a seek while playing, readings are exact again from the next grid frame', async () => {
  const { play, player, views } = await simulate({ analysing: 30 });
  await play(1);
  player.seek(5003);
  await vi.advanceTimersByTimeAsync(2000);
  expect(views.filter(({ frame, reading }) => frame >= 5010 && reading.provisional)).toEqual([]);
  expect(views.at(-1).frame).toBeGreaterThan(5040);
});

test.each([60, 100, 150, 180])(
  'a model that takes %i ms keeps to the grid, and every frame still has a map',
  async (analysing) => {
    const views = await (await simulate({ analysing })).play(20);
    expect(share(views, ({ mapped, reading }) => mapped && !reading.provisional)).toBe(1);
  },
);

test.each([300, 900])('a model that takes %i ms is provisional, and its maps never stray', async (analysing) => {
  const views = await (await simulate({ analysing })).play(20);
  expect(views.at(-1).frame).toBeGreaterThanOrEqual(499);
  expect(share(views, ({ reading }) => reading?.provisional)).toBeGreaterThan(0.9);
  expect(views.filter(({ frame, mapped, reading }) => mapped && Math.abs(frame - reading.frame) > 5)).toEqual([]);
});

test.each([0.25, 1, 4, 16])('at %f×, neither a slow decoder nor a slow model slows the clock', async (rate) => {
  const { player, play } = await simulate({ decoding: 70, analysing: 400 });
  player.setRate(rate);
  const { frame } = (await play(10)).at(-1);
  expect(frame / 25 / rate).toBeGreaterThan(9.75);
  expect(frame / 25 / rate).toBeLessThanOrEqual(10);
});

test('after any use of the controls, a paused frame shows its own exact reading, and nothing is left open', () => {
  const action = fc.oneof(
    fc.tuple(fc.constant('togglePlaying'), fc.constant()),
    fc.tuple(fc.constant('seek'), fc.integer({ min: -5, max: 10_005 })),
    fc.tuple(fc.constantFrom('step', 'skip'), fc.constantFrom(-1, 1)),
    fc.tuple(fc.constant('setRate'), fc.constantFrom(0.25, 1, 16)),
  );
  return fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(action, fc.nat(300))),
      fc.nat(60),
      fc.nat(300),
      fc.nat(9000),
      async (actions, decoding, analysing, target) => {
        const { player, views, open } = await simulate({ decoding, analysing });
        for (const [[method, value], wait] of actions) {
          player[method](value);
          await vi.advanceTimersByTimeAsync(wait);
        }
        player.seek(target);
        player.step(1);
        await vi.advanceTimersByTimeAsync(5000);
        expect(views.at(-1)).toMatchObject({
          frame: target + 1,
          playing: false,
          reading: { frame: target + 1, provisional: false },
        });
        expect(
          views.filter(({ playing, frame, mapped, reading }) => !playing && mapped && reading.frame !== frame),
        ).toEqual([]);
        player.close();
        await vi.advanceTimersByTimeAsync(5000);
        expect(open.size).toBe(0);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('playing leaps over a damaged stretch, and stops at one that reaches the end', async () => {
  const { play, views } = await simulate({ damage: { start: 50, end: 5000 } });
  await play(4);
  expect(views.filter(({ frame }) => frame > 50 && frame < 5000)).toEqual([]);
  expect(views.at(-1).frame).toBeGreaterThan(5040);

  const ending = await simulate({ damage: { start: 50, end: 10_000 } });
  await ending.play(4);
  expect(ending.views.at(-1)).toMatchObject({ frame: 9999, playing: false });
});
