import * as tf from '@tensorflow/tfjs';
import { at } from '../../case/arrays';
import { rowsOf, stackRows } from '../../tensor/dense';
import { type Gradients, gradientsOf } from '../../tensor/optimiser';
import { type Owned, own } from '../../tensor/owned';
import type { Weights } from '../../tensor/weights';
import { BACKBONES, type BackboneName } from '../backbones';
import { BACKBONE, channelMeans, type Layer } from '../backbones/layers';
import type { Window } from '../detect';

/**
 * A backbone that learns. A backward pass holds about 100 MB a picture, so pictures go forward untaped, and are taken
 * again a few at a time once their gradient is known.
 */
export class LearningCnn {
  private readonly built: Owned & { backbone: Layer };
  private readonly variables: tf.Variable[];
  private readonly atOnce = tf.getBackend() === 'webgpu' ? 5 : 1;
  /** This step's pictures, by the features that they gave. */
  private readonly pictures = new Map<Float32Array, tf.Tensor3D>();

  /** `breathe` is awaited between passes. */
  constructor(
    name: BackboneName,
    weights: Weights,
    private readonly breathe: () => unknown,
  ) {
    this.built = own(() => ({ backbone: BACKBONES[name].build(weights) }));
    this.variables = [...weights.variables].flatMap(([key, variable]) => (key.startsWith(BACKBONE) ? [variable] : []));
  }

  /** Each picture's features. It keeps the pictures, each [size, size, 3], until `forget`. */
  async encode(pictures: readonly tf.Tensor3D[]): Promise<Float32Array[]> {
    const features = await rowsOf(tf.tidy(() => this.pool(pictures)));
    for (const [index, picture] of pictures.entries()) this.pictures.set(at(features, index), picture);
    await this.breathe();
    return features;
  }

  /** `ofWindows` is the gradient of `windows`, [steps, batch, channels]. Features from elsewhere are passed over. */
  async gradients(windows: readonly Window[], ofWindows: tf.Tensor): Promise<Gradients> {
    const rows = await rowsOf(ofWindows.reshape([-1, at(ofWindows.shape, 2)]));
    const passes = [...this.pictures].map(([features, picture]) => {
      const uses = rows.filter(
        (_, row) => at(windows, row % windows.length).pooled[Math.floor(row / windows.length)] === features,
      );
      return { picture, upstream: features.map((_, channel) => uses.reduce((sum, use) => sum + at(use, channel), 0)) };
    });
    const sums: Gradients = new Map();
    for (let first = 0; first < passes.length; first += this.atOnce) {
      const part = passes.slice(first, first + this.atOnce);
      tf.tidy(() => {
        const output = (): tf.Tensor => this.pool(part.map(({ picture }) => picture));
        const { gradients } = gradientsOf(output, this.variables, stackRows(part.map(({ upstream }) => upstream)));
        for (const [variable, gradient] of gradients) {
          const before = sums.get(variable);
          sums.set(variable, tf.keep(before ? before.add(gradient) : gradient.clone()));
          before?.dispose();
        }
      });
      await this.breathe();
    }
    return sums;
  }

  forget(): void {
    tf.dispose([...this.pictures.values()]);
    this.pictures.clear();
  }

  dispose(): void {
    this.forget();
    this.built.dispose();
  }

  private pool(pictures: readonly tf.Tensor3D[]): tf.Tensor2D {
    return channelMeans(this.built.backbone(tf.stack([...pictures]) as tf.Tensor4D)).reshape([pictures.length, -1]);
  }
}
