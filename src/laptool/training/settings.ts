export const METHODS = ['quick', 'full', 'paper'] as const;
export type Method = (typeof METHODS)[number];

export const METHOD_TITLES: Record<Method, string> = { quick: 'Quick', full: 'Full', paper: "The paper's" };

export const STAGE_TITLES = {
  pictures: 'Reading pictures',
  features: 'Finding features',
  network: 'Training the network',
  checking: 'Checking the new network',
  offline: 'Training the offline smoother',
  online: 'Training the online smoother',
};
export type Stage = keyof typeof STAGE_TITLES;

export const ONE_CASE =
  'With one case, the held-out frames come from the same operation, a few seconds away. That flatters the new model: expect less on another case.';

/** The paper's four networks: "r" adds the GRU, and "lp" FC2. */
export const NETWORKS = ['rcnn-lp', 'rcnn', 'cnn-lp', 'cnn'] as const;
export type NetworkName = (typeof NETWORKS)[number];

export const MAX_STEPS = 1_000_000;
export const MAX_BATCH = 128;

export interface Settings {
  method: Method;
  network: NetworkName;
  /** Start the head anew, on the labelled tools alone. */
  fresh: boolean;
  /** These three take the place of the method's own. */
  steps?: number;
  rate?: number;
  batch?: number;
}

export const DEFAULT_SETTINGS: Settings = { method: 'quick', network: 'rcnn-lp', fresh: false };

export interface Schedule {
  throughCnn: boolean;
  steps: number;
  batch: number;
  rate: number;
  /** The paper's fall in rate, 0.7 times after so many steps. Without it, the rate follows a cosine. */
  decayEvery?: number;
  /** How much of the way back to the starting weights each step goes, at the full rate. */
  anchor: number;
  /** Rows added to each batch from what the starting model knows, for each of the batch's own. */
  rehearsal: number;
  smootherSteps: number;
}

/** The most frames that under-sampling keeps of a superclass. The paper's is its Cholec80 figure. */
export const PER_SUPERCLASS: Record<Method, number> = { quick: 400, full: 400, paper: 1500 };

/** `frames` is the size of the balanced set. */
export function scheduleOf({ method, network, ...own }: Settings, frames: number, fresh: boolean): Schedule {
  const batch = own.batch ?? { quick: 24, full: 8, paper: network.startsWith('r') ? 40 : 32 }[method];
  const epoch = Math.ceil(frames / batch);
  const usual = {
    quick: { steps: fresh ? 400 : 150, rate: 0.002, anchor: 0.02, rehearsal: 0.5, smootherSteps: 0 },
    full: { steps: Math.max(100, epoch), rate: 0.003, anchor: 0.002, rehearsal: 0.5, smootherSteps: 100 },
    paper: { steps: 100 * epoch, rate: 0.001, decayEvery: 5 * epoch, anchor: 0, rehearsal: 0, smootherSteps: 1000 },
  }[method];
  return {
    ...usual,
    throughCnn: method !== 'quick',
    batch,
    steps: own.steps ?? usual.steps,
    rate: own.rate ?? usual.rate,
  };
}
