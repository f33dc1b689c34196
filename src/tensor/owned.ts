import * as tf from '@tensorflow/tfjs';

export interface Owned {
  dispose(): void;
}

/** Runs `build` and takes charge of every tensor that it leaves, such as the weights that layers close over. */
export function own<Built extends object>(build: () => Built): Built & Owned {
  const engine = tf.engine();
  engine.startScope();
  try {
    const built = build();
    const tensors = engine.state.activeScope.track.map(tf.keep);
    return { ...built, dispose: () => tf.dispose(tensors) };
  } finally {
    engine.endScope();
  }
}
