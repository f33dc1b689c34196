/** The shapes that case files and the database share. Everything stored is checked against them on its way back in. */
import { z } from 'zod';
import { at } from '../case/arrays';
import type { CaseDocument } from '../case/document';
import { laneKey, laneOf, OUTSIDE_KEY } from '../case/document';
import type { Interval } from '../case/intervals';
import { ABSENT, GRAPH_LANE, ORIGINS, OUTSIDE_LANE, UNSURE_LANE } from '../case/lanes';
import { byObjectAndFrame, CLOSE } from '../case/scene-graph';
import { MAX_LABELS } from '../case/vocabulary';

const frame = z.int().nonnegative();

const labelSchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  kind: z.enum(['tool', 'phase']),
  name: z.string().min(1),
  colour: z.string().regex(/^#[0-9a-f]{6}$/i),
  definition: z.string(),
});

const id = labelSchema.shape.id;
const share = z.number().min(0).max(1);
const sides = { left: share, top: share, right: share, bottom: share };

/** Whether the graph's lists are sorted, and all that they name exists. */
function isGraphConsistent({ labels, terms, sets, objects, relations, keyFrames }: CaseDocument): boolean {
  const kinds = new Map<string, string>([
    [CLOSE, 'verb'],
    ...[...labels, ...terms].map(({ id, kind }) => [id, kind] as const),
  ]);
  const byId = new Map(objects.map((object) => [object.id, object]));
  const isSorted = (items: readonly Interval[]): boolean =>
    items.every(({ start, end }, index) => start < end && start >= (items[index - 1]?.start ?? 0));
  return (
    byId.size === objects.length &&
    isSorted(objects) &&
    isSorted(relations) &&
    objects.every(
      ({ set, label }) => sets.some(({ id }) => id === set) && /^(tool|anatomy)$/.test(kinds.get(label) ?? ''),
    ) &&
    relations.every(
      ({ from, verb, to, start, end }) =>
        kinds.get(verb) === 'verb' &&
        [byId.get(from), byId.get(to)].every(
          (object) => object && object.set === byId.get(from)?.set && object.start <= start && end <= object.end,
        ),
    ) &&
    keyFrames.every(
      (key, index) => byId.has(key.object) && (index === 0 || byObjectAndFrame(at(keyFrames, index - 1), key) < 0),
    )
  );
}

/** Whether each lane is sorted, and belongs to a set and to labels that exist. */
function isConsistent({ labels, sets, lanes }: CaseDocument): boolean {
  const values = new Map([[OUTSIDE_KEY, new Set([OUTSIDE_LANE, ABSENT])]]);
  for (const set of sets) {
    for (const lane of [UNSURE_LANE, GRAPH_LANE]) values.set(laneKey(set.id, lane), new Set([lane]));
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
    terms: z
      .array(labelSchema.extend({ kind: z.enum(['anatomy', 'verb']) }))
      .max(2 * MAX_LABELS)
      .default([]),
    sets: z.array(z.object({ id, name: z.string(), blind: z.boolean() })).min(1),
    notes: z.array(z.object({ id: z.string(), start: frame, end: frame, text: z.string() })),
    masks: z.array(z.object({ id, ...sides })).default([]),
    safety: z
      .array(z.object({ frame: frame.nullable(), triangle: z.boolean(), plate: z.boolean(), structures: z.boolean() }))
      .max(1)
      .default([]),
    objects: z.array(z.object({ id, set: id, label: id, start: frame, end: frame, stated: z.boolean() })).default([]),
    relations: z.array(z.object({ id, from: id, verb: z.string(), to: id, start: frame, end: frame })).default([]),
    keyFrames: z.array(z.object({ object: id, frame, ...sides })).default([]),
    lanes: z.record(
      z.string(),
      z.array(z.object({ start: frame, end: frame, value: z.string(), origin: z.enum(ORIGINS) })),
    ),
  })
  .refine(isConsistent, 'its intervals overlap, or belong to no label')
  .refine(isGraphConsistent, 'its scene graph is out of order, or names what it does not have');

/** What is known of a case's recording without the file. */
export const recordingSchema = z.object({
  /** Empty for a case made from labels alone. */
  fingerprint: z.string(),
  kind: z.enum(['file', 'images', 'sample', 'practice']),
  /** Of several files on one timeline, in its order. */
  parts: z
    .array(z.object({ fingerprint: z.string(), frames: z.int().positive() }))
    .min(2)
    .optional(),
  width: frame,
  height: frame,
  duration: z.number().nonnegative(),
});

export type RecordingFacts = z.infer<typeof recordingSchema>;

export function faultOf(error: z.ZodError): string {
  const [issue] = error.issues;
  return `${issue?.message}${issue?.path.length ? ` (at ${issue.path.join('.')})` : ''}`;
}
