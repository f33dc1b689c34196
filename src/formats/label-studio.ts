import { z } from 'zod';
import { type FrameTable, timeOf } from '../case/frame-table';
import type { Found, Reader, Writer } from './model';
import { flatten, type Track, tracksOf } from './sheet';
import { element } from './xml';

const resultSchema = z.object({
  type: z.string(),
  from_name: z.string().optional(),
  value: z
    .object({
      ranges: z.array(z.object({ start: z.number(), end: z.number().nullish() })).default([]),
      timelinelabels: z.array(z.string()).default([]),
    })
    .prefault({}),
});
const annotationSchema = z.object({ result: z.array(resultSchema), was_cancelled: z.boolean().optional() });
const configured = z.object({ label_config: z.string().optional() }).catch({}).optional();
// An exported task, or a webhook's envelope.
const taskSchema = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  annotations: z.array(annotationSchema).default([]),
  annotation: annotationSchema.optional(),
  meta: configured,
  project: configured,
});

const CONTROLS: Record<Track['kind'], string> = {
  tool: 'tools',
  phase: 'phases',
  unreviewed: 'marks',
  unsure: 'marks',
};

function readAnnotation(results: z.infer<typeof resultSchema>[]): Found {
  const labels: Found['labels'] = [];
  const spans = results.flatMap(({ from_name: control, value }) =>
    value.timelinelabels.flatMap((name) => {
      labels.push({
        name,
        kind: control === CONTROLS.tool ? 'tool' : control === CONTROLS.phase ? 'phase' : undefined,
      });
      // Its frames count from 1, with both ends included. A range with no end is one frame.
      return value.ranges.map(({ start, end }) => ({ name, start: Math.max(0, start - 1), end: end ?? start }));
    }),
  );
  const others = new Set(results.map(({ type }) => type).filter((type) => type !== 'timelinelabels'));
  return {
    unit: 'ticks',
    labels,
    spans,
    remarks: [...others].map((type) => `Its "${type}" results were passed over.`),
  };
}

export const readLabelStudio: Reader<object> = (json) => {
  const tasks = [json].flat();
  if (
    !tasks.some(
      (task) =>
        Object.hasOwn(task ?? {}, 'annotation') || (Object.hasOwn(task ?? {}, 'annotations') && !('images' in task)),
    )
  )
    return undefined;
  return z
    .array(taskSchema)
    .parse(tasks)
    .flatMap(({ id, annotations, annotation, meta, project }, task) => {
      const rate =
        Number(/framerate="([\d.]+)"/i.exec(meta?.label_config ?? project?.label_config ?? '')?.[1]) || undefined;
      return (annotation ? [annotation] : annotations)
        .filter(({ was_cancelled }) => !was_cancelled)
        .map(({ result }, index) => ({
          ...readAnnotation(result),
          rate,
          part: `Task ${id ?? task + 1}, annotation ${index + 1}`,
        }));
    });
};

/** The frame rate where it is steady, and otherwise one fine enough to tell every frame apart. */
export function tickRate({ times, duration }: FrameTable): number {
  const rate = Number((times.length / duration).toFixed(6));
  if (times.every((time, frame) => Math.abs(time * rate - frame) < 0.25)) return rate;
  const shortest = times.reduce(
    (least, time, frame) => Math.min(least, (times[frame + 1] ?? duration) - time),
    Infinity,
  );
  return Math.ceil(2 / Math.max(shortest, 1e-3));
}

/** One task, with the project's labelling setup, which holds the rate, under `meta.label_config`. */
export const writeLabelStudio: Writer = (sheet) => {
  const rate = tickRate(sheet.table);
  const tick = (frame: number): number => Math.round(timeOf(sheet.table, frame) * rate);
  const tracks = tracksOf(sheet);
  const controls = [...new Set(tracks.map(({ kind }) => CONTROLS[kind]))].map((control) =>
    element(
      'TimelineLabels',
      { name: control, toName: 'video' },
      tracks
        .filter(({ kind }) => CONTROLS[kind] === control)
        .map(({ name, colour }) => element('Label', { value: name, background: colour })),
    ),
  );
  const config = element('View', {}, [
    element('Video', { name: 'video', value: '$video', frameRate: rate }),
    ...controls,
  ]);
  const result = flatten(tracks).map(({ kind, name, start, end }, index) => ({
    id: `r${index + 1}`,
    type: 'timelinelabels',
    from_name: CONTROLS[kind],
    to_name: 'video',
    value: { ranges: [{ start: tick(start) + 1, end: tick(end) }], timelinelabels: [name] },
  }));
  return `${JSON.stringify([{ data: { video: 'video.mp4', title: sheet.title }, meta: { label_config: config }, annotations: [{ result }] }], null, 1)}\n`;
};
