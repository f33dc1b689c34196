import * as tf from '@tensorflow/tfjs';
import type { Picture } from '../video/picture';
import { copyPlanes, planeSampler } from './sample-planes';
import type { Sampler } from './sampler';
import { submit } from './webgpu/commands';
import { shrunkToFit, textureSampler } from './webgpu/sample-texture';

// Reused, or a 1080p recording would make 75 MB of garbage a second.
const spareBytes: Uint8Array[] = [];

/** Lends `use` a sampler of the picture, suited to the current backend. */
export async function withSampler<Result>(picture: Picture, use: (sample: Sampler) => Result): Promise<Result> {
  if (tf.getBackend() === 'webgpu') {
    const smaller = shrunkToFit(picture);
    try {
      return use(textureSampler(smaller ?? picture));
    } finally {
      submit();
      smaller?.pixels.close();
    }
  }
  const planes = await copyPlanes(picture.pixels, spareBytes.pop());
  try {
    return use(planeSampler(planes, picture.orientation));
  } finally {
    spareBytes.push(new Uint8Array(planes.bytes.buffer));
  }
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
