import * as tf from '@tensorflow/tfjs';
import type { Area, Point, Reading } from '../case/reading';
import { dense } from '../tensor/dense';
import { type Owned, own } from '../tensor/owned';
import { maskImage } from '../tensor/pictures';
import { replayed } from '../tensor/replay';
import type { Sampler } from '../tensor/sampler';
import { Weights } from '../tensor/weights';
import { MAP_STRIDE } from './backbones';
import { channelMeans } from './backbones/layers';
import type { Cnn } from './cnn';
import { type Content, type ContentFinder, contentFinder } from './content-area';
import { decide, isRare, type Mode, type Superclasses } from './decision';
import { type Detection, detectWith, type Window } from './detect';
import { enlargement, gradCam } from './grad-cam';
import { type Ground, loadGround, strangeness } from './ground';
import { type Head, loadHead, project, toolLogitsAfter } from './head';
import type { ModelDescription, ModelFile } from './model-file';
import { loadSmoother, type Smoother, type Step, smoothAll } from './smoother';

const HEAT_SIZE = 28;

/** One frame, cropped and ready for the CNN. */
export type Prepared = Content & { input: tf.Tensor4D };

/** One frame after the CNN. */
export type Encoded = Content & {
  /** [positions, channels] */
  map: tf.Tensor2D;
  /** [1, channels] */
  pooled: tf.Tensor2D;
  /** Those as the GRU takes them; all that later frames need of it. */
  features: tf.Tensor2D;
};

/** LapTool-Net on the current backend. */
export class Network {
  readonly superclasses: Superclasses;
  readonly smoothers: Partial<Record<Mode, Smoother>>;
  private readonly description: ModelDescription;
  private readonly parts: Owned & {
    head: Head;
    ground?: Ground;
    finder: ContentFinder;
    enlarge: tf.Tensor2D;
  };
  private readonly summary = replayed(this.summarise.bind(this));
  private readonly heat = replayed((maps: tf.Tensor): [tf.Tensor2D] => [heatOf(maps)]);

  constructor(
    { description, tensors }: ModelFile,
    private readonly cnn: Cnn,
  ) {
    const { tools, superclasses, input } = description;
    const weights = new Weights(tensors);
    const parts = own(() => {
      const head = loadHead(weights);
      const smoothers = { online: loadSmoother(weights, 'online'), offline: loadSmoother(weights, 'offline') };
      const fits =
        head.fc1.bias.size === tools.length &&
        (head.fc2?.bias.size ?? superclasses.length) === superclasses.length &&
        Object.values(smoothers).every((smoother) => (smoother?.out.bias.size ?? 0) <= tools.length);
      if (!fits) throw new Error('Its weights do not fit its lists of tools.');
      const enlarge = enlargement(input.size / MAP_STRIDE, HEAT_SIZE);
      return { head, smoothers, enlarge, ground: loadGround(weights), finder: contentFinder() };
    });
    this.description = description;
    this.superclasses = superclasses;
    this.smoothers = parts.smoothers;
    this.parts = parts;
  }

  findContent(sample: Sampler): Content {
    return this.parts.finder.find(sample);
  }

  prepare(sample: Sampler): Prepared {
    return tf.tidy(() => {
      const content = this.findContent(sample);
      return { ...content, input: sample(content.area, this.description.input).expandDims<tf.Tensor4D>(0) };
    });
  }

  /** Uses up its argument. */
  async encode({ input, ...content }: Prepared): Promise<Encoded> {
    let output: tf.Tensor4D | undefined;
    try {
      output = await this.cnn.run(input);
      const map = output;
      return tf.tidy(() => {
        const pooled = channelMeans(map).reshape<tf.Tensor2D>([1, -1]);
        return {
          area: content.area.clone(),
          lit: content.lit.clone(),
          map: map.reshape<tf.Tensor2D>([-1, map.shape[3]]),
          pooled,
          features: project(this.parts.head, pooled),
        };
      });
    } finally {
      tf.dispose([input, content, output]);
    }
  }

  /** Tools and maps for a frame, given the `features` of the four before it. */
  async read(frame: Encoded, earlier: readonly tf.Tensor2D[], withMaps: boolean): Promise<Reading> {
    const [summary, maps] = this.summary.run(
      frame.lit,
      frame.area,
      frame.map,
      frame.pooled,
      frame.features,
      ...earlier,
    );
    const [heat] = withMaps ? this.heat.run(maps) : [];
    try {
      const reading = this.unpack([...(await summary.data())]);
      return heat ? { ...reading, maps: await maskImage(heat) } : reading;
    } finally {
      tf.dispose([summary, maps, heat]);
    }
  }

  detect(windows: readonly Window[]): Promise<Detection[]> {
    return detectWith(this.parts, this.superclasses, windows);
  }

  smooth(mode: Mode, steps: readonly Step[]): Promise<boolean[][]> {
    return smoothAll(this.smoothers[mode], steps);
  }

  dispose(): void {
    for (const part of [this.summary, this.heat, this.parts.finder, this.parts, this.cnn]) part.dispose();
  }

  private summarise(
    lit: tf.Tensor,
    area: tf.Tensor,
    map: tf.Tensor2D,
    pooled: tf.Tensor2D,
    features: tf.Tensor2D,
    ...earlier: tf.Tensor2D[]
  ): [summary: tf.Tensor, maps: tf.Tensor] {
    const { head, ground, enlarge } = this.parts;
    const logitsOf = toolLogitsAfter(head, earlier);
    const confidences = logitsOf(features).sigmoid();
    const choice = head.fc2 ? dense(head.fc2, confidences).argMax(1) : tf.zeros([1]);
    const beyond = ground ? strangeness(ground.basis, pooled).sub(ground.limit) : tf.zeros([1]);
    const maps = gradCam(head, logitsOf, features, map).matMul(enlarge);
    const parts = [lit, choice, beyond, area, confidences, maps.argMax(1), pooled];
    // One tensor, because each read from a GPU is a round trip.
    return [tf.concat(parts.map((part) => part.toFloat().flatten())), maps];
  }

  private unpack([lit, choice, beyond = 0, ...rest]: number[]): Reading {
    const { tools, superclasses } = this.description;
    const area = rest.splice(0, 4) as Area;
    const [left, top, right, bottom] = area;
    // The GRU remembers tools for a moment, but a black picture shows none.
    const scores = rest.splice(0, tools.length).map((score) => (lit ? score : 0));
    const pointOf = (cell: number): Point => [
      left + (((cell % HEAT_SIZE) + 0.5) / HEAT_SIZE) * (right - left),
      top + ((Math.floor(cell / HEAT_SIZE) + 0.5) / HEAT_SIZE) * (bottom - top),
    ];
    const present = decide(superclasses, scores, lit && this.parts.head.fc2 ? choice : undefined);
    return {
      scores,
      present,
      rare: isRare(superclasses, present),
      unfamiliar: Boolean(lit) && beyond > 0,
      peaks: rest.splice(0, tools.length).map(pointOf),
      pooled: Float32Array.from(rest),
      area,
    };
  }
}

/** Grad-CAM's ReLU, with each peak brought to 1, squared to leave the tissue around it clear, and the tools stacked. */
function heatOf(maps: tf.Tensor): tf.Tensor2D {
  return maps.relu().div(maps.max(1, true).clipByValue(1e-9, 1e9)).square().reshape([-1, HEAT_SIZE]);
}
