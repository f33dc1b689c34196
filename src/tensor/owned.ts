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

/** Undoes `tf.keep`: the tensor belongs to the current scope. */
export function unkeep(tensor: tf.Tensor): void {
  const scope = tf.engine().state.activeScope;
  tensor.kept = false;
  if (!scope) return;
  tensor.scopeId = scope.id;
  scope.track.push(tensor);
}
