import * as tf from '@tensorflow/tfjs';
import type { Weights } from '../../tensor/weights';
import { chain, convolution, type Layer } from './layers';

// On sides that are multiples of 32, 'same' padding is torchvision's ceil_mode.
const pool =
  (size: number, stride: number): Layer =>
  (input) =>
    tf.maxPool(input, size, stride, 'same');

/** Inception V1 in the layout of torchvision's GoogLeNet. [pictures, 224, 224, 3] → [pictures, 7, 7, 1024] */
export function inceptionV1(weights: Weights): Layer {
  const unit = (name: string, stride = 1): Layer =>
    convolution(weights, {
      conv: `${name}.conv`,
      norm: { name: `${name}.bn`, epsilon: 1e-3 },
      activation: 'relu',
      stride,
    });

  const inception = (id: string): Layer => {
    const branch = (name: string): Layer => unit(`inception${id}.branch${name}`);
    const branches = [
      branch('1'),
      chain(branch('2.0'), branch('2.1')),
      chain(branch('3.0'), branch('3.1')),
      chain(pool(3, 1), branch('4.1')),
    ];
    return (input) =>
      tf.tidy(() =>
        tf.concat(
          branches.map((layer) => layer(input)),
          3,
        ),
      );
  };

  return chain(
    unit('conv1', 2),
    pool(3, 2),
    unit('conv2'),
    unit('conv3'),
    pool(3, 2),
    ...['3a', '3b'].map(inception),
    pool(3, 2),
    ...['4a', '4b', '4c', '4d', '4e'].map(inception),
    pool(2, 2),
    ...['5a', '5b'].map(inception),
  );
}
