/** The bundle's program: our WebGPU kernels' tests, and the comparisons, under Node with Dawn. `./run [PATTERN]` */
import { openAsBlob } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Row } from '../../src/benchmark/table';
import type { Runtime } from '../peers/ort';

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const dawn: typeof import('webgpu') = createRequire(import.meta.url)(beside('dawn.node'));
// tfjs and ORT look for WebGPU as they load, so they are imported after this.
Object.assign(globalThis, dawn.globals);
Object.defineProperty(globalThis, 'navigator', {
  value: { gpu: dawn.create(['enable-dawn-features=allow_unsafe_apis']), userAgent: 'Node' },
});

// Dawn's binding refuses shared memory, which ORT's heap is.
const { writeBuffer } = GPUQueue.prototype;
GPUQueue.prototype.writeBuffer = function (buffer, offset, data, ...rest): undefined {
  const isShared = ArrayBuffer.isView(data) && data.buffer instanceof SharedArrayBuffer;
  return writeBuffer.call(
    this,
    buffer,
    offset,
    isShared ? (data as Uint8Array).slice() : (data as BufferSource),
    ...rest,
  );
};

const { startWebGpu } = await import('../../src/tensor/webgpu/start');
const { describeCompute } = await import('../../src/tensor/compute');
const { failuresOf, KERNEL_CHECKS } = await import('../../src/testing/kernel-checks');
const { readModel } = await import('../../src/laptool/model-file');
const { tunedChoices } = await import('../../src/tensor/webgpu/tuning');
const { forwardOnWebGpu, modelWith } = await import('../webgpu');
const { stepsFor, trainingStep } = await import('../steps');
const { printTable } = await import('../report');

const compute = await startWebGpu(true);
if (!compute) throw new Error('There is no WebGPU adapter. Install a Vulkan driver and its loader, libvulkan.so.1.');
const { software } = compute;
const only = new RegExp(process.argv[2] ?? '');
console.log(`${describeCompute(compute)}${software ? ': these are not the timings of a GPU.' : ''}`);

async function table<Job>(
  title: string,
  jobs: [name: string, job: Job][],
  run: (job: Job) => Promise<Row>,
): Promise<void> {
  const rows: Row[] = [];
  for (const [name, job] of jobs) if (only.test(`${title} ${name}`)) rows.push({ Work: name, ...(await run(job)) });
  if (rows.length > 0) printTable(title, rows);
}

const kernels = Object.keys(KERNEL_CHECKS) as (keyof typeof KERNEL_CHECKS)[];
await table(
  'Kernels against the cpu backend',
  kernels.map((name) => [name, name]),
  async (name) => {
    const cases = software ? 12 : 60;
    const failures = await failuresOf(name, cases);
    for (const failure of failures) console.error(`${name}: ${failure}`);
    if (failures.length > 0) process.exitCode = 1;
    return { Cases: cases, Wrong: failures.length };
  },
);

const starter = await readModel(await openAsBlob(beside('starter.safetensors')));
const ort: Runtime = await import(/* @vite-ignore */ beside('ort.webgpu.min.mjs'));
// Its threads do not start under Node, and on WebGPU it has no use for them.
ort.env.wasm.numThreads = 1;
const passes = (['mobilenet-v3', 'inception-v1'] as const).flatMap((backbone) =>
  [1, software ? 2 : 8].map((batch): [string, () => Promise<Row>] => [
    `${backbone}, batch ${batch}`,
    () => forwardOnWebGpu(ort, modelWith(starter, backbone), batch, software),
  ]),
);
await table('Forward pass, ms a picture', passes, (pass) => pass());
await table(
  'A training step, ms',
  stepsFor(software).map((name) => [name, name]),
  (name) => trainingStep(name, starter, software),
);

const choices = Object.entries(tunedChoices()).map(([Kernel, Choice]) => ({ Kernel, Choice }));
if (choices.length > 0) printTable('What the tuning chose', choices);
// Dawn would keep the process alive.
process.exit();
