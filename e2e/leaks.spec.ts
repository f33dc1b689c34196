import { expect } from '@playwright/test';
import { seededWeights } from './harness/seeded-weights';
import { analysisWorker, changedModel, fixture, pick, settledOn, test } from './support';

/** Runs in a worker: notes each frame, bitmap and GPU buffer that passes through, to count those left open. */
function keepCount() {
  const seen = new Set();
  let analysed = 0;
  const after = (owner, name, note) => {
    const original = owner?.[name];
    if (!original) return;
    owner[name] = function (...args) {
      const result = original.apply(this, args);
      note(result, this, args);
      return result;
    };
  };
  const analysing = (frame) => {
    seen.add(frame);
    analysed++;
  };
  self.VideoDecoder = class extends VideoDecoder {
    constructor({ output, error }) {
      super({ output: (frame) => seen.add(frame) && output(frame), error });
    }
  };
  after(VideoFrame.prototype, 'clone', (frame) => seen.add(frame));
  after(VideoFrame.prototype, 'copyTo', (_, frame) => analysing(frame));
  after(self.GPUDevice?.prototype, 'importExternalTexture', (_, __, [{ source }]) => analysing(source));
  after(self.GPUDevice?.prototype, 'createBuffer', (buffer) => seen.add(buffer));
  after(self.GPUBuffer?.prototype, 'destroy', (_, buffer) => seen.delete(buffer));
  const data = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data').get;
  Object.defineProperty(MessageEvent.prototype, 'data', {
    get() {
      const message = data.call(this);
      if (message?.value?.maps) seen.add(message.value.maps);
      return message;
    },
  });
  self.count = () => {
    const open = (kind, isOpen) => [...seen].filter((thing) => thing.constructor.name === kind && isOpen(thing)).length;
    return {
      analysed,
      tensors: self._tfengine?.state.numTensors ?? 0,
      frames: open('VideoFrame', (frame) => frame.codedWidth > 0),
      bitmaps: open('ImageBitmap', (bitmap) => bitmap.width > 0),
      buffers: open('GPUBuffer', () => true),
    };
  };
}

/** The same network with a smaller input and GRU, or a software adapter would take an hour. */
function shrink({ description, tensors }) {
  Object.assign(description, { title: 'Small', input: { ...description.input, size: 32 } });
  const shapes = {
    'gru.weight_ih_l0': [12, 960],
    'gru.bias_ih_l0': [12],
    'gru.weight_hh_l0': [12, 4],
    'gru.bias_hh_l0': [12],
    'fc1.weight': [7, 4],
  };
  for (const [name, tensor] of seededWeights(shapes)) tensors.set(name, tensor);
}

test('tensors, GPU buffers and open frames stay level as frames go by @both', async ({ app, backend }, testInfo) => {
  test.setTimeout(900_000);
  // One thing left open in each frame passes every limit below in 500. 5,000 take a software adapter five minutes.
  const frames = process.env.TROCAR_LONG_TESTS ? 5000 : 500;
  await pick(app, await changedModel(testInfo.outputPath('small.safetensors'), shrink));
  await pick(app, fixture('plain.mp4'));
  await expect(app.getByLabel('Model')).toContainText('Small');
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  const workers = app.workers();
  for (const worker of workers) await worker.evaluate(keepCount);

  await pick(app, fixture('long.mp4'));
  await expect(app.getByRole('heading', { name: 'Case 2' })).toBeVisible();
  await settledOn(app, 0);
  await app.getByLabel('Speed').selectOption('2');
  await app.keyboard.press('Space');

  const totalsAt = async (least) => {
    const analysed = async () => {
      await app.keyboard.press('Shift+ArrowRight');
      return (await analysisWorker(app).evaluate(() => count())).analysed;
    };
    await expect.poll(analysed, { timeout: 800_000, intervals: [1000] }).toBeGreaterThan(least);
    const counts = await Promise.all(workers.map((worker) => worker.evaluate(() => count())));
    return (name) => counts.reduce((sum, count) => sum + count[name], 0);
  };
  const early = await totalsAt(300);
  const late = await totalsAt(early('analysed') + frames);
  for (const name of ['analysed', 'tensors', 'buffers', 'frames', 'bitmaps'])
    console.log(`${name}: ${early(name)}, then ${late(name)}`);

  expect(early('tensors')).toBeGreaterThan(100);
  expect(early('bitmaps')).toBeGreaterThan(0);
  expect(early('frames')).toBeGreaterThan(0);
  expect(early('buffers') > 0).toBe(backend === 'webgpu');
  // The caches may still be filling at first: 128 grid frames' features for the screen, and 256 frames' maps.
  expect(late('tensors')).toBeLessThan(early('tensors') + 200);
  expect(late('buffers')).toBeLessThan(early('buffers') + 200);
  expect(late('bitmaps')).toBeLessThanOrEqual(256);
  expect(late('frames')).toBeLessThan(50);
});
