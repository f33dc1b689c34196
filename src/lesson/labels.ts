/** The labels that a clip takes with it, counted from its own first frame. */
import { remembered } from '../case/arrays';
import { type CaseDocument, FIRST_SET, laneKey, lanesOf, newDocument } from '../case/document';
import { byStart, type Interval, itemAt, over, union, within } from '../case/intervals';
import { type Lanes, PHASE_LANE, type Run, runsOf, UNSURE_LANE } from '../case/lanes';
import { boxAt, byObjectAndFrame, keyFrameOf, keyFramesOf, type SceneGraph } from '../case/scene-graph';
import type { SceneSource } from '../case/scenes';
import { type Clip, type ClipLabels, PROPOSED } from './lesson';

/** The parts of `items` in `span`, counted from its start. The items may overlap. */
export const cutTo = <Item extends Interval>(items: readonly Item[], span: Interval): Item[] =>
  items
    .flatMap((item) => within([item], [span]))
    .map((item) => ({ ...item, start: item.start - span.start, end: item.end - span.start }))
    .sort(byStart);

/** The frames in `span`, counted from its start. */
export const movedInto = <Item extends { frame: number }>(items: readonly Item[], { start, end }: Interval): Item[] =>
  items.filter(({ frame }) => frame >= start && frame < end).map((item) => ({ ...item, frame: item.frame - start }));

function graphIn({ objects, relations, keyFrames }: SceneGraph, span: Interval): SceneGraph {
  const kept = cutTo(objects, span).map((object) => ({ ...object, set: FIRST_SET }));
  const boxes = kept.flatMap(({ id }) => {
    // A box that is on its way at either end keeps its place there.
    const frames = new Set([span.start, ...keyFramesOf(keyFrames, id, span).map(({ frame }) => frame), span.end - 1]);
    return [...frames].flatMap((frame) => {
      const box = boxAt(keyFrames, id, frame)?.map((side) => Math.max(0, Math.min(1, side)));
      return box ? [keyFrameOf(id, frame - span.start, box as [number, number, number, number])] : [];
    });
  });
  return { objects: kept, relations: cutTo(relations, span), keyFrames: boxes.sort(byObjectAndFrame) };
}

/** The phase that is decided to follow the one at `frame`, with nothing undecided between. `beyond` follows frame `end`. */
export function phaseAfter(runs: readonly Run[], frame: number, end: number, beyond?: string): string | undefined {
  const first = itemAt(runs, frame);
  for (let run = first; run; run = itemAt(runs, run.end)) {
    if (run.value !== first?.value) return run.value;
    if (run.end === end) return beyond;
  }
  return undefined;
}

/** `source` has `frames` frames, and the phase `beyond` follows them. Its notes and its sets' names stay behind. */
export function labelsIn(source: SceneSource, span: Interval, frames = Infinity, beyond?: string): ClipLabels {
  const lanesAs = (set: string, lanes: Lanes): [string, Run[]][] =>
    Object.entries(lanes).map(([lane, runs]) => [laneKey(set, lane), cutTo(runs, span)]);
  const lanes = [...lanesAs(FIRST_SET, source.lanes), ...lanesAs(PROPOSED, source.proposed ?? {})];
  return {
    document: {
      ...newDocument(source.labels, source.terms),
      ...graphIn(source.graph, span),
      sets: [FIRST_SET, PROPOSED].map((id) => ({ id, name: id, blind: false })),
      lanes: Object.fromEntries(lanes.filter(([, runs]) => runs.length > 0)),
    },
    phaseAfter: phaseAfter(runsOf(source.lanes, PHASE_LANE), span.end - 1, frames, beyond),
  };
}

const sourceOf = remembered(
  (document: CaseDocument): SceneSource => ({
    labels: document.labels,
    terms: document.terms,
    lanes: lanesOf(document, FIRST_SET),
    proposed: lanesOf(document, PROPOSED),
    graph: document,
  }),
);

export const scenesOf = ({ document }: ClipLabels): SceneSource => sourceOf(document);

/** With `older` proposals where it has none. Those for labels that it lacks are left out. */
export function withProposed(labels: ClipLabels, older: Lanes, frames: number): ClipLabels {
  const source = scenesOf(labels);
  const known = new Set(source.labels.map(({ id }) => id));
  const proposed = { ...source.proposed };
  for (const [lane, runs] of Object.entries(older))
    proposed[lane] = over(
      runs.filter(({ value }) => known.has(lane === PHASE_LANE ? value : lane)),
      runsOf(proposed, lane),
    );
  return { ...labelsIn({ ...source, proposed }, { start: 0, end: frames }), phaseAfter: labels.phaseAfter };
}

/** Where it would be unfair to ask: the picture is blurred, or the teacher was unsure. */
export const unfit = (clip: Clip): Interval[] => union([...clip.blurred, ...runsOf(scenesOf(clip).lanes, UNSURE_LANE)]);
