import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import type { Area, Point, Reading } from '../case/reading';
import { gruInput, gruRun } from '../tensor/gru';
import { maskImage } from '../tensor/pictures';
import type { Sampler } from '../tensor/sampler';
import { BACKBONES, MAP_STRIDE } from './backbones';
import { channelMeans, type Layer } from './backbones/layers';
import { type Content, contentFinder } from './content-area';
import { enlargement, gradCam } from './grad-cam';
import { type Head, loadHead, superclassLogits, toolLogits } from './head';
import { type ModelDescription, type ModelFile, weightsOf } from './model-file';

const HEAT_SIZE = 28;

/** One frame after the CNN. */
export type Encoded = Content & {
  /** [positions, channels] */
  map: tf.Tensor2D;
  /** Its pooled features as the GRU takes them; all that later frames need of it. */
  features: tf.Tensor2D;
};

/** LapTool-Net on the current backend. */
export class Network {
  readonly description: ModelDescription;
  readonly backbone: Layer;
  readonly head: Head;
  private readonly findContent: (sample: Sampler) => Content;
  private readonly enlarge: tf.Tensor2D;
  private readonly owned: tf.Tensor[];

  constructor({ description, tensors }: ModelFile) {
    this.description = description;
    // Layers close over their weights, so the scope is what knows them all.
    const engine = tf.engine();
    engine.startScope();
    try {
      this.backbone = BACKBONES[description.backbone].build(weightsOf(tensors, 'backbone.'));
      this.head = loadHead(weightsOf(tensors));
      this.findContent = contentFinder();
      this.enlarge = enlargement(description.input.size / MAP_STRIDE, HEAT_SIZE);
      if (
        this.head.fc1.bias.size !== description.tools.length ||
        this.head.fc2.bias.size !== description.superclasses.length
      ) {
        throw new Error('Its weights do not fit its lists of tools.');
      }
      this.owned = engine.state.activeScope.track.map(tf.keep);
    } finally {
      engine.endScope();
    }
  }

  encode(sample: Sampler): Encoded {
    return tf.tidy(() => {
      const content = this.findContent(sample);
      const output = this.backbone(sample(content.area, this.description.input).expandDims(0));
      const map = output.reshape<tf.Tensor2D>([-1, output.shape[3]]);
      const pooled = channelMeans(output).reshape<tf.Tensor2D>([1, -1]);
      return { ...content, map, features: gruInput(this.head.gru, pooled) };
    });
  }

  /** Tools and maps for a frame, given the `features` of the four before it. */
  async read(frame: Encoded, earlier: readonly tf.Tensor2D[], withMaps: boolean): Promise<Reading> {
    const { summary, heat } = tf.tidy(() => {
      const state = gruRun(this.head.gru, earlier);
      const confidences = toolLogits(this.head, state, frame.features).sigmoid();
      const superclass = superclassLogits(this.head, confidences).argMax(1);
      const maps = gradCam(this.head, state, frame.features, frame.map).matMul(this.enlarge);
      const parts = [frame.lit, superclass, frame.area, confidences, maps.argMax(1)];
      return {
        // One tensor, because each read from a GPU is a round trip.
        summary: tf.concat(parts.map((part) => part.toFloat().flatten())),
        heat: withMaps
          ? [maps.relu().div(maps.max(1, true).clipByValue(1e-9, 1e9)).square().reshape([-1, HEAT_SIZE])]
          : [],
      };
    });
    try {
      const reading = this.unpack([...(await summary.data())]);
      return heat[0] ? { ...reading, maps: await maskImage(heat[0] as tf.Tensor2D) } : reading;
    } finally {
      tf.dispose([summary, heat]);
    }
  }

  dispose(): void {
    tf.dispose(this.owned);
  }

  private unpack([lit, superclass = 0, ...rest]: number[]): Reading {
    const { tools, superclasses } = this.description;
    const area = rest.splice(0, 4) as Area;
    const [left, top, right, bottom] = area;
    const scores = rest.splice(0, tools.length);
    const pointOf = (cell: number): Point => [
      left + (((cell % HEAT_SIZE) + 0.5) / HEAT_SIZE) * (right - left),
      top + ((Math.floor(cell / HEAT_SIZE) + 0.5) / HEAT_SIZE) * (bottom - top),
    ];
    // The GRU remembers tools for a moment, but a black picture shows none.
    const chosen = lit ? at(superclasses, superclass) : [];
    return {
      scores: lit ? scores : scores.fill(0),
      present: tools.map((_, tool) => chosen.includes(tool)),
      peaks: rest.map(pointOf),
      area,
    };
  }
}
