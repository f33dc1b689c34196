import * as tf from '@tensorflow/tfjs';
import { at } from '../case/arrays';
import type { Area, Point, Reading } from '../case/reading';
import { gruInput, gruRun } from '../tensor/gru';
import { type Owned, own } from '../tensor/owned';
import { maskImage } from '../tensor/pictures';
import type { Sampler } from '../tensor/sampler';
import { MAP_STRIDE } from './backbones';
import { channelMeans } from './backbones/layers';
import type { Cnn } from './cnn';
import { type Content, contentFinder } from './content-area';
import { enlargement, gradCam } from './grad-cam';
import { type Head, loadHead, superclassLogits, toolLogits } from './head';
import { type ModelDescription, type ModelFile, weightsOf } from './model-file';

const HEAT_SIZE = 28;

/** One frame, cropped and ready for the CNN. */
export type Prepared = Content & { input: tf.Tensor4D };

/** One frame after the CNN. */
export type Encoded = Content & {
  /** [positions, channels] */
  map: tf.Tensor2D;
  /** Its pooled features as the GRU takes them; all that later frames need of it. */
  features: tf.Tensor2D;
};

/** LapTool-Net on the current backend. */
export class Network {
  private readonly description: ModelDescription;
  private readonly parts: Owned & { head: Head; findContent(sample: Sampler): Content; enlarge: tf.Tensor2D };

  constructor(
    { description, tensors }: ModelFile,
    private readonly cnn: Cnn,
  ) {
    this.description = description;
    this.parts = own(() => {
      const head = loadHead(weightsOf(tensors));
      if (head.fc1.bias.size !== description.tools.length || head.fc2.bias.size !== description.superclasses.length) {
        throw new Error('Its weights do not fit its lists of tools.');
      }
      return {
        head,
        findContent: contentFinder(),
        enlarge: enlargement(description.input.size / MAP_STRIDE, HEAT_SIZE),
      };
    });
  }

  prepare(sample: Sampler): Prepared {
    return tf.tidy(() => {
      const content = this.parts.findContent(sample);
      return { ...content, input: sample(content.area, this.description.input).expandDims<tf.Tensor4D>(0) };
    });
  }

  /** Uses up its argument. */
  async encode({ input, ...content }: Prepared): Promise<Encoded> {
    let output: tf.Tensor4D | undefined;
    try {
      output = await this.cnn.run(input);
      const map = output;
      return tf.tidy(() => ({
        area: content.area.clone(),
        lit: content.lit.clone(),
        map: map.reshape<tf.Tensor2D>([-1, map.shape[3]]),
        features: gruInput(this.parts.head.gru, channelMeans(map).reshape([1, -1])),
      }));
    } finally {
      tf.dispose([input, content, output]);
    }
  }

  /** Tools and maps for a frame, given the `features` of the four before it. */
  async read(frame: Encoded, earlier: readonly tf.Tensor2D[], withMaps: boolean): Promise<Reading> {
    const { head, enlarge } = this.parts;
    const [summary, heat] = tf.tidy((): [tf.Tensor, tf.Tensor2D | undefined] => {
      const state = gruRun(head.gru, earlier);
      const confidences = toolLogits(head, state, frame.features).sigmoid();
      const superclass = superclassLogits(head, confidences).argMax(1);
      const maps = gradCam(head, state, frame.features, frame.map).matMul(enlarge);
      const parts = [frame.lit, superclass, frame.area, confidences, maps.argMax(1)];
      // One tensor, because each read from a GPU is a round trip.
      return [tf.concat(parts.map((part) => part.toFloat().flatten())), withMaps ? heatOf(maps) : undefined];
    });
    try {
      const reading = this.unpack([...(await summary.data())]);
      return heat ? { ...reading, maps: await maskImage(heat) } : reading;
    } finally {
      tf.dispose([summary, heat]);
    }
  }

  dispose(): void {
    this.parts.dispose();
    this.cnn.dispose();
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

/** Grad-CAM's ReLU, with each peak brought to 1, squared to leave the tissue around it clear, and the tools stacked. */
function heatOf(maps: tf.Tensor): tf.Tensor2D {
  return maps.relu().div(maps.max(1, true).clipByValue(1e-9, 1e9)).square().reshape([-1, HEAT_SIZE]);
}
