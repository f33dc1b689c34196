import { type Orientation, type Picture, stillPicture } from '../../video/picture';
import { adopted } from '../kernel-set';
import { type InputSpec, type Sampler, TAP_NUDGE } from '../sampler';
import { bufferOf, dispatch } from './commands';
import { gpu } from './program';

const TILE = 8;
const pipelines = new Map<string, GPUComputePipeline>();

function shaderSource({ size, mean, deviation }: InputSpec, { transpose, mirrorX, mirrorY }: Orientation): string {
  return `
    @group(0) @binding(0) var picture: texture_external;
    @group(0) @binding(1) var<storage, read> area: vec4f;
    @group(0) @binding(2) var<storage, read_write> result: array<f32>;

    @compute @workgroup_size(${TILE}, ${TILE})
    fn main(@builtin(global_invocation_id) id: vec3u) {
      if (any(id.xy >= vec2u(${size}))) { return; }
      var sum = vec3f(0);
      for (var tap = 0u; tap < 4; tap++) {
        let within = (vec2f(id.xy * 2 + vec2u(tap & 1, tap >> 1)) + 0.5) / ${2 * size};
        let shown = area.xy + within * (area.zw - area.xy);
        let stored = select(shown, 1 - shown, vec2(${mirrorX}, ${mirrorY})).${transpose ? 'yx' : 'xy'};
        sum += textureLoad(picture, vec2u(stored * vec2f(textureDimensions(picture)) + ${TAP_NUDGE})).rgb;
      }
      let colour = (saturate(sum / 4) - vec3f(${mean})) / vec3f(${deviation});
      for (var channel = 0u; channel < 3; channel++) {
        result[(id.y * ${size} + id.x) * 3 + channel] = colour[channel];
      }
    }`;
}

function pipelineFor(device: GPUDevice, code: string): GPUComputePipeline {
  const pipeline =
    pipelines.get(code) ??
    device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });
  pipelines.set(code, pipeline);
  return pipeline;
}

/** A smaller copy of a picture that no texture can hold, such as a large photograph. It would be sampled as black. */
export function shrunkToFit({ pixels, orientation }: Picture): Picture | undefined {
  const limit = gpu().device.limits.maxTextureDimension2D;
  if (Math.max(pixels.codedWidth, pixels.codedHeight) <= limit) return undefined;
  const canvas = new OffscreenCanvas(Math.min(limit, pixels.codedWidth), Math.min(limit, pixels.codedHeight));
  canvas.getContext('2d', { willReadFrequently: true })?.drawImage(pixels, 0, 0, canvas.width, canvas.height);
  return { ...stillPicture(canvas), orientation };
}

/** Samples the decoder's own texture, so that neither the pixels nor the area leave the GPU. Submit before it is closed. */
export function textureSampler({ pixels, orientation }: Picture): Sampler {
  const { device } = gpu();
  const texture = device.importExternalTexture({ source: pixels });
  return (area, input) => {
    const result = gpu().makeTensorInfo([input.size, input.size, 3], 'float32');
    const resources = [texture, { buffer: bufferOf(area) }, { buffer: bufferOf(result) }];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const pipeline = pipelineFor(device, shaderSource(input, orientation));
    const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    const tiles = Math.ceil(input.size / TILE);
    dispatch([{ pipeline, group, counts: [tiles, tiles, 1] }]);
    return adopted(result);
  };
}
