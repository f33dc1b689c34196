import { openAsBlob } from 'node:fs';
import seedrandom from 'seedrandom';
import { beforeAll, expect, test, vi } from 'vitest';
import { steadyTable } from '../../case/frame-table';
import { CHOLECYSTECTOMY } from '../../case/presets';
import { useWasm } from '../../tensor/wasm/kernels';
import { readModel } from '../model-file';
import { Footage } from './footage';
import { train } from './run';
import { DEFAULT_SETTINGS } from './settings';
import { trainNetwork } from './train-network';

const FRAMES = 750;
const isDamaged = (frame) => frame % 100 >= 50;
/** Features that tell their frame. */
const featuresOf = (frame) => new Float32Array(960).fill(frame, 0, 1);

vi.mock('./train-network', () => ({ trainNetwork: vi.fn(() => Promise.reject(new Error('Stopped.'))) }));
vi.mock('../../tensor/pictures', () => ({ withSampler: async (picture, use) => use(picture) }));
vi.mock('../../video/open', () => {
  const read = async (frame) => ({ frame, pixels: { close() {} }, damage: isDamaged(frame) });
  return { openRecording: async () => ({ reader: () => ({ read, close() {} }), close() {} }) };
});

beforeAll(useWasm);

test.each([
  { isOpen: true, isCached: false },
  { isOpen: true, isCached: true },
  { isOpen: false, isCached: true },
])('no damaged frame is learned from, with %o', async ({ isOpen, isCached }) => {
  const network = {
    prepare: (picture) => picture,
    encode: async ({ frame, damage }) => ({
      pooled: { data: async () => featuresOf(frame) },
      lit: { data: async () => [Number(!damage)] },
    }),
  };
  const engine = { lanes: 2, run: (_, job) => job(network) };
  const lanes = { Hook: [{ start: 0, end: FRAMES, value: 'Hook', origin: 'set' }] };
  const cases = [{ title: '', fingerprint: 'mark', table: steadyTable(FRAMES, 25), labels: CHOLECYSTECTOMY, lanes }];
  const cached = (frame) => ({ frame, pooled: featuresOf(frame), black: isDamaged(frame) });
  const training = train(await readModel(await openAsBlob('models/starter.safetensors')), cases, DEFAULT_SETTINGS, {
    engine,
    footage: new Footage(engine, cases, new Map(isOpen ? [['mark', {}]] : [])),
    cacheOf: () => ({ get: async (frames) => (isCached ? frames.map(cached) : []), keep: async () => {} }),
    gathering: () => () => {},
    coach: async () => ({}),
  });
  await expect(training).rejects.toThrow('Stopped.');

  const [, { draw }] = vi.mocked(trainNetwork).mock.lastCall;
  const random = seedrandom('draws');
  const drawn = [...new Set(Array.from({ length: 500 }, () => draw(random).window.at(-1)[0]))];
  expect(drawn.length).toBeGreaterThan(40);
  expect(drawn.filter(isDamaged)).toEqual([]);
});
