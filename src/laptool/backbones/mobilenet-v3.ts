import * as tf from '@tensorflow/tfjs';
import type { Activation } from '../../tensor/convolution';
import type { Weights } from '../../tensor/weights';
import { type ConvolutionSpec, chain, channelMeans, convolution, type Layer, type Unit } from './layers';

const STAGES: { blocks: number; stride: number; activation: Activation; excites: boolean }[] = [
  { blocks: 2, stride: 2, activation: 'relu', excites: false },
  { blocks: 3, stride: 2, activation: 'relu', excites: true },
  { blocks: 4, stride: 2, activation: 'hardswish', excites: false },
  { blocks: 2, stride: 1, activation: 'hardswish', excites: true },
  { blocks: 3, stride: 2, activation: 'hardswish', excites: true },
];

const residual =
  (branch: Layer, last: Unit): Layer =>
  (input) =>
    tf.tidy(() => last(branch(input), input));

/** MobileNetV3-Large in timm's layout. [pictures, 224, 224, 3] → [pictures, 7, 7, 960] */
export function mobileNetV3(weights: Weights): Layer {
  const unit = (block: string, conv: string, norm: string, rest: Omit<ConvolutionSpec, 'conv'>): Unit =>
    convolution(weights, { conv: block + conv, norm: { name: block + norm, epsilon: 1e-5 }, ...rest });

  const squeezeExcite = (block: string): Layer => {
    const gate = chain(
      channelMeans,
      convolution(weights, { conv: `${block}se.conv_reduce`, activation: 'relu' }),
      convolution(weights, { conv: `${block}se.conv_expand`, activation: 'hardsigmoid' }),
    );
    return (input) => tf.tidy(() => input.mul(gate(input)));
  };

  const invertedResiduals = STAGES.flatMap(({ blocks, stride, activation, excites }, stage) =>
    Array.from({ length: blocks }, (_, index) => {
      const block = `blocks.${stage + 1}.${index}.`;
      const branch = chain(
        unit(block, 'conv_pw', 'bn1', { activation }),
        unit(block, 'conv_dw', 'bn2', { activation, stride: index === 0 ? stride : 1, depthwise: true }),
        ...(excites ? [squeezeExcite(block)] : []),
      );
      const narrow = unit(block, 'conv_pwl', 'bn3', { activation: 'linear' });
      return index === 0 ? chain(branch, narrow) : residual(branch, narrow);
    }),
  );

  return chain(
    unit('', 'conv_stem', 'bn1', { activation: 'hardswish', stride: 2 }),
    residual(
      unit('blocks.0.0.', 'conv_dw', 'bn1', { activation: 'relu', depthwise: true }),
      unit('blocks.0.0.', 'conv_pw', 'bn2', { activation: 'linear' }),
    ),
    ...invertedResiduals,
    unit('blocks.6.0.', 'conv', 'bn1', { activation: 'hardswish' }),
  );
}
