import * as tf from '@tensorflow/tfjs';
import type { Picture } from '../video/picture';
import { copyPlanes, planeSampler } from './sample-planes';
import type { Sampler } from './sampler';
import { textureSampler } from './webgpu/sample-texture';

/** Use it before the picture is closed, and before asking for another. */
export async function samplerFor(picture: Picture): Promise<Sampler> {
  return tf.getBackend() === 'webgpu'
    ? textureSampler(picture)
    : planeSampler(await copyPlanes(picture), picture.orientation);
}

let gpuCanvas: OffscreenCanvas | undefined;

/** An image whose alpha is `levels`, in 0..1. On WebGPU it is made without reading anything back. */
export async function maskImage(levels: tf.Tensor2D): Promise<ImageBitmap> {
  const [height, width] = levels.shape;
  if (tf.getBackend() === 'webgpu') {
    gpuCanvas ??= new OffscreenCanvas(width, height);
    const canvas = gpuCanvas as unknown as HTMLCanvasElement;
    tf.tidy(() => tf.browser.draw(levels.expandDims<tf.Tensor3D>(2).tile([1, 1, 4]), canvas));
    return gpuCanvas.transferToImageBitmap();
  }
  const image = new ImageData(width, height);
  levels.dataSync().forEach((level, pixel) => {
    image.data[4 * pixel + 3] = 255 * level;
  });
  return createImageBitmap(image);
}
