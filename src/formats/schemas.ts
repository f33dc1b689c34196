/** The shapes that case files and the database share. Everything stored is checked against them on its way back in. */
import { z } from 'zod';
import type { CaseDocument } from '../case/document';
import { laneKey, laneOf } from '../case/document';
import { ABSENT, ORIGINS, UNSURE_LANE } from '../case/lanes';
import { MAX_LABELS } from '../case/vocabulary';

const frame = z.int().nonnegative();

export const labelSchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  kind: z.enum(['tool', 'phase']),
  name: z.string().min(1),
  colour: z.string().regex(/^#[0-9a-f]{6}$/i),
  definition: z.string(),
});

/** Whether each lane is sorted, and belongs to a set and to labels that exist. */
function isConsistent({ labels, sets, lanes }: CaseDocument): boolean {
  const values = new Map<string, Set<string>>();
  for (const set of sets) {
    values.set(laneKey(set.id, UNSURE_LANE), new Set([UNSURE_LANE]));
    for (const label of labels) {
      const key = laneKey(set.id, laneOf(label));
      values.set(key, (values.get(key) ?? new Set(label.kind === 'tool' ? [ABSENT] : [])).add(label.id));
    }
  }
  return Object.entries(lanes).every(([key, runs]) =>
    runs.every(
      ({ start, end, value }, index) =>
        start < end && start >= (runs[index - 1]?.end ?? 0) && values.get(key)?.has(value),
    ),
  );
}

export const documentSchema = z
  .object({
    labels: z.array(labelSchema).max(MAX_LABELS),
    sets: z.array(z.object({ id: z.string().regex(/^[\w-]+$/), name: z.string(), blind: z.boolean() })).min(1),
    notes: z.array(z.object({ id: z.string(), start: frame, end: frame, text: z.string() })),
    lanes: z.record(
      z.string(),
      z.array(z.object({ start: frame, end: frame, value: z.string(), origin: z.enum(ORIGINS) })),
    ),
  })
  .refine(isConsistent, 'its intervals overlap, or belong to no label');

/** What is known of a case's recording without the file. */
export const recordingSchema = z.object({
  /** Empty for a case made from labels alone. */
  fingerprint: z.string(),
  kind: z.enum(['file', 'sample', 'practice']),
  width: frame,
  height: frame,
  duration: z.number().nonnegative(),
});

export type RecordingFacts = z.infer<typeof recordingSchema>;

export function faultOf(error: z.ZodError): string {
  const [issue] = error.issues;
  return `${issue?.message}${issue?.path.length ? ` (at ${issue.path.join('.')})` : ''}`;
}
