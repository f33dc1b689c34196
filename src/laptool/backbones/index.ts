import { inceptionV1 } from './inception-v1';
import { mobileNetV3 } from './mobilenet-v3';

export const BACKBONES = {
  'mobilenet-v3': { title: 'MobileNetV3', channels: 960, build: mobileNetV3 },
  'inception-v1': { title: 'Inception V1', channels: 1024, build: inceptionV1 },
} as const;

export type BackboneName = keyof typeof BACKBONES;

/** Input pixels for each cell of a backbone's last map. */
export const MAP_STRIDE = 32;
