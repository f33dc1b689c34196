/** Chronicles from a few lines of labels. */
import type { CaseDocument } from '../case/document';
import { FIRST_SET, laneOf, lanesOf, newDocument, withLane } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { paint, reject } from '../case/lane-edits';
import { graphOf } from '../case/scene-graph';
import { ofKind } from '../case/vocabulary';
import type { Sheet } from '../formats/model';

/** At one frame a second, unless `rate` says otherwise. */
export function sheetOfDocument(document: CaseDocument, frames: number, rate = 1): Sheet {
  const set = document.sets[0]?.id ?? FIRST_SET;
  return {
    ...document,
    table: steadyTable(frames, rate),
    width: 16,
    height: 9,
    lanes: lanesOf(document, set),
    graph: graphOf(document, set),
  };
}

/** Each label's frames, by its id. Every tool is decided up to `reviewed`. */
export function documentWith(spans: Record<string, [number, number][]>, reviewed: number): CaseDocument {
  const blank = newDocument();
  const cleared = ofKind(blank.labels, 'tool').reduce(
    (document, { id }) =>
      reviewed > 0 ? withLane(document, FIRST_SET, id, (runs) => reject(runs, { start: 0, end: reviewed })) : document,
    blank,
  );
  return blank.labels.reduce(
    (document, label) =>
      withLane(document, FIRST_SET, laneOf(label), (runs) =>
        (spans[label.id] ?? []).reduce((painted, [start, end]) => paint(painted, { start, end }, label.id), runs),
      ),
    cleared,
  );
}

/** A whole operation of 1,000 frames. */
export const WHOLE_OPERATION: Record<string, [number, number][]> = {
  Preparation: [[0, 50]],
  CalotTriangleDissection: [[50, 400]],
  ClippingCutting: [[400, 500]],
  GallbladderDissection: [[500, 800]],
  GallbladderPackaging: [[800, 880]],
  GallbladderRetraction: [[880, 1000]],
  Grasper: [
    [10, 300],
    [305, 860],
  ],
  Hook: [
    [50, 200],
    [230, 390],
    [510, 790],
  ],
  Clipper: [
    [410, 450],
    [600, 610],
  ],
  Scissors: [[460, 480]],
  SpecimenBag: [[810, 990]],
};
