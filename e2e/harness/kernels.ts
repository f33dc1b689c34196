import * as tf from '@tensorflow/tfjs';
import { sleep } from '../../src/case/sleep';
import { replayed } from '../../src/tensor/replay';
import { choose, startTuning, tune, tuningRevision } from '../../src/tensor/webgpu/tuning';
import { KERNEL_CHECKS } from '../../src/testing/kernel-checks';

export { failuresOf } from '../../src/testing/kernel-checks';
export const kernelNames = Object.keys(KERNEL_CHECKS);

export async function replays() {
  const before = tf.memory().numTensors;
  const replay = replayed((x) => [x.matMul(tf.ones([8, 4])).add(0.5)]);
  const backend = tf.backend();
  const run = backend.runWebGPUProgram;
  let count = 0;
  backend.runWebGPUProgram = (...call) => {
    count++;
    return run.apply(backend, call);
  };
  const [results, programs] = [[], []];
  for (const level of [1, 2, 3, 4]) {
    if (level === 4) await tune();
    // Of the same sizes, so that it would take the recording's buffers if they were free.
    await tf
      .tidy(() =>
        tf
          .fill([1, 4], 9)
          .add(7)
          .mul(tf.fill([8, 4], 9)),
      )
      .data();
    const input = tf.tensor2d([Array(8).fill(level)]);
    count = 0;
    const [output] = replay.run(input);
    programs.push(count);
    results.push([...(await output.data())]);
    tf.dispose([input, output]);
  }
  replay.dispose();
  // The loop above leaves one each time.
  return { results, programs, tensorsLeft: tf.memory().numTensors - before - 4 };
}

/** As on a real GPU, where tuning starts by itself: the way taken before it, and after. Two ways do 200 times the work. */
export async function waysTaken(remembered) {
  await startTuning('an adapter', false);
  let taken = '';
  const way =
    (name, repeats) =>
    ({ x }) => {
      taken = name;
      return tf.tidy(() => Array.from({ length: repeats }).reduce((value) => value.abs(), x));
    };
  const take = () => {
    choose(
      'work',
      { x: tf.ones([4096]) },
      { heavy: way('heavy', 200), light: way('light', 1), stock: way('stock', 200) },
    );
    return taken;
  };
  const first = take();
  while (!remembered && tuningRevision() === 0) await sleep(50);
  await tune();
  return [first, take()];
}
