export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const DIVERGED = 'The loss diverged. Train again with a lower learning rate.';
