export const PHASE_METHODS = ['quick', 'full', 'paper'] as const;
export type PhaseMethod = (typeof PHASE_METHODS)[number];

export const PHASE_METHOD_TITLES: Record<PhaseMethod, string> = { quick: 'Quick', full: 'Full', paper: "The paper's" };

export const PHASE_STAGE_TITLES = {
  pretraining: 'Pretraining the encoder',
  clustering: 'Finding prototypes',
  'fine-tuning': 'Fine-tuning the prototypes',
  describing: 'Describing the prototypes',
};
export type PhaseStage = keyof typeof PHASE_STAGE_TITLES;

export interface PhaseSettings {
  method: PhaseMethod;
  /** Frames. These four are for a new network, and not for `quick`. */
  window: number;
  memory: boolean;
  /** Whether the decoder reconstructs the edges too. */
  adjacency: boolean;
  /** In place of the method's own hidden size. */
  size?: number;
  /** The most in each stage, in place of the method's own. */
  steps?: number;
  seed: number;
}

export const DEFAULT_PHASE_SETTINGS: PhaseSettings = {
  method: 'full',
  window: 30,
  memory: true,
  adjacency: false,
  seed: 1,
};
export const BATCH = 64;
export const HEADS = 2;
export const MAX_SIZE = 1024;

export interface PhaseSchedule {
  hidden: number;
  embedding: number;
  steps: number;
  rate: number;
  /** Steps between checks on the held-out seconds. */
  checkEvery: number;
}

export function phaseScheduleOf({ method, size, steps }: PhaseSettings, seconds: number): PhaseSchedule {
  const epoch = Math.ceil(seconds / BATCH);
  const usual = {
    quick: { hidden: 16, embedding: 16, steps: 150, rate: 0.05 },
    full: { hidden: 16, embedding: 16, steps: Math.max(200, Math.min(1000, 3 * epoch)), rate: 0.008 },
    paper: { hidden: 1024, embedding: 512, steps: 50 * epoch, rate: 0.0003 },
  }[method];
  const most = steps ?? usual.steps;
  const sized = size && HEADS * Math.ceil(size / HEADS);
  return {
    ...usual,
    ...(sized && { hidden: sized, embedding: sized }),
    steps: most,
    checkEvery: method === 'paper' ? Math.min(epoch, most) : Math.ceil(most / 10),
  };
}

/** The stepped schedule: a share of the full rate. */
export const steppedRate = (step: number, steps: number): number =>
  step < 0.6 * steps ? 1 : step < 0.85 * steps ? 0.3 : 0.1;
