import { startBackend } from '../../src/tensor/backend';
import { graphLayer } from './graphs';
import * as kernels from './kernels';
import * as networks from './networks';
import { practiceVideo, staplerVideo } from './practice-video';
import * as videos from './videos';

const files = () => [...document.querySelector('input').files];

Object.assign(window, {
  harness: { startBackend, files, graphLayer, practiceVideo, staplerVideo, ...kernels, ...networks, ...videos },
});
