import * as tf from '@tensorflow/tfjs';
import { CHUNK, inputOf, type Smoother, type Step, settle, smootherLogits } from './smoother';

/** The online smoother for frames as they come. At a step's own frame it gives what `smoothAll` does. */
export class LiveSmoother {
  // The states after steps [from, to), kept because the next frame nearly always needs the same ones.
  private cursor: { smoother: Smoother; from: number; to: number; states: tf.Tensor2D[] } | undefined;

  /** `stepAt` gives the case's steps, where they are analysed. */
  constructor(private readonly stepAt: (index: number) => Step | undefined) {}

  /** Takes `frame` as step `index`, without remembering it. If earlier steps are missing, it starts `afresh` after them. */
  async decide(
    smoother: Smoother | undefined,
    index: number,
    frame: Step,
  ): Promise<{ present: boolean[]; afresh: boolean }> {
    if (!smoother) return { present: [...frame.present], afresh: false };
    const start = (Math.floor(index / CHUNK) - 1) * CHUNK;
    const steps = [frame];
    let from = index;
    while (from > start) {
      const step = this.stepAt(from - 1);
      if (!step && from > 0) break;
      if (step) steps.unshift(step);
      from--;
    }
    const result = tf.tidy(() => this.run(smoother, [frame], index, this.statesBefore(smoother, from, index)).logits);
    const logits = await result.data().finally(() => result.dispose());
    return { present: settle(logits, steps, steps.length - 1), afresh: from > start };
  }

  dispose(): void {
    tf.dispose(this.cursor?.states);
    this.cursor = undefined;
  }

  private statesBefore(smoother: Smoother, from: number, to: number): tf.Tensor2D[] {
    const { cursor } = this;
    const known = cursor?.smoother === smoother && cursor.from === from && cursor.to <= to ? cursor : undefined;
    const first = known?.to ?? from;
    if (first === to) return known?.states ?? [];
    const steps = Array.from({ length: to - first }, (_, offset) => this.stepAt(first + offset));
    const states = this.run(smoother, steps, first, known?.states ?? []).states.map(tf.keep);
    this.dispose();
    this.cursor = { smoother, from, to, states };
    return states;
  }

  private run(
    smoother: Smoother,
    steps: (Step | undefined)[],
    first: number,
    states: tf.Tensor2D[],
  ): ReturnType<typeof smootherLogits> {
    const tools = smoother.out.bias.size;
    const rows = steps.map((step, offset) => [
      step ? inputOf(step, this.stepAt(first + offset - 1), tools) : Array<number>(tools + 1).fill(0),
    ]);
    return smootherLogits(smoother, tf.tensor3d(rows), states);
  }
}
