/** The paper's augmentation, on pictures that are kept as small JPEGs. */
import * as tf from '@tensorflow/tfjs';
import { withSampler } from '../../tensor/pictures';
import type { InputSpec, Sampler } from '../../tensor/sampler';
import { stillPicture } from '../../video/picture';

// Kept pictures are this much larger than the input, so that a crop need not be enlarged.
const SPARE = 1.15;
const QUALITY = 0.92;

/** The picture's content area, as the network's own sampling gives it. */
export function pixelsToKeep(sample: Sampler, area: tf.Tensor1D, { size }: InputSpec): tf.Tensor3D {
  const level = 1 / 255;
  return sample(area, { size: Math.round(size * SPARE), mean: [0, 0, 0], deviation: [level, level, level] });
}

export async function toJpeg(pixels: tf.Tensor3D): Promise<Blob> {
  const [size] = pixels.shape;
  const values = await pixels.data();
  const image = new ImageData(size, size);
  for (let byte = 0, from = 0; byte < image.data.length; byte++)
    image.data[byte] = byte % 4 === 3 ? 255 : (values[from++] as number);
  const canvas = new OffscreenCanvas(size, size);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas.convertToBlob({ type: 'image/jpeg', quality: QUALITY });
}

/** A window's pictures as the network's inputs, under one random crop, flip, turn and change of colour. */
export async function augmented(
  window: readonly Blob[],
  input: InputSpec,
  random: () => number,
): Promise<tf.Tensor3D[]> {
  const around = (reach: number): number => (2 * random() - 1) * reach;
  const { size } = input;
  const canvas = new OffscreenCanvas(size, size);
  const pen = canvas.getContext('2d', { alpha: false, willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  const zoom = 1 + (SPARE - 1) * random();
  const side = (): number => (random() < 0.5 ? -zoom : zoom) * size;
  const framing = new DOMMatrix()
    .translate(size / 2 + around((size * (zoom - 1)) / 2), size / 2 + around((size * (zoom - 1)) / 2))
    .rotate(around(20))
    .scale(side(), side());
  const colour = `brightness(${1 + around(0.25)}) contrast(${1 + around(0.2)}) saturate(${1 + around(0.3)}) hue-rotate(${around(10)}deg)`;

  const inputs: tf.Tensor3D[] = [];
  for (const jpeg of window) {
    const image = await createImageBitmap(jpeg);
    pen.reset();
    pen.setTransform(framing);
    pen.filter = colour;
    pen.drawImage(image, -0.5, -0.5, 1, 1);
    image.close();
    const picture = stillPicture(canvas);
    const whole = (sample: Sampler): tf.Tensor3D => tf.tidy(() => sample(tf.tensor1d([0, 0, 1, 1]), input));
    inputs.push(await withSampler(picture, whole).finally(() => picture.pixels.close()));
  }
  return inputs;
}
