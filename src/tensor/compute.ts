export const BACKEND_CHOICES = ['auto', 'webgpu', 'wasm'] as const;

export type BackendChoice = (typeof BACKEND_CHOICES)[number];

/** What the networks run on. A software adapter is WebGPU emulated on the processor. */
export type Compute = { backend: 'webgpu'; adapter: string; software: boolean } | { backend: 'wasm'; cores: number };

export function describeCompute(compute: Compute): string {
  if (compute.backend === 'wasm') return `Processor (wasm, ${compute.cores} core${compute.cores === 1 ? '' : 's'})`;
  return compute.software ? 'WebGPU (software adapter)' : `WebGPU (${compute.adapter || 'graphics card'})`;
}

/** From a page's address, such as "?backend=wasm". */
export const choiceIn = (search: string): BackendChoice =>
  BACKEND_CHOICES.find((name) => name === new URLSearchParams(search).get('backend')) ?? 'auto';
