import { GRAPH_LANE, OUTSIDE_LANE, PHASE_LANE, UNSURE_LANE } from '../../case/lanes';
import { ofKind } from '../../case/vocabulary';
import { comparisonOf } from '../../state/comparing';
import { decidedRuns, hasPictures, labelsOf, showsPhases } from '../../state/selectors';
import type { AppState } from '../../state/store';

export const NOTES_ROW = '#notes';
export const DISAGREEMENTS_ROW = '#disagreements';
export const OWN_DISTANCE_ROW = '#own-distance';
export const ANY_DISTANCE_ROW = '#any-distance';

/** In pixels. The style sheet sets them, to suit the window and the pointer. */
export type Heights = Record<'ruler' | 'lane', number>;

export function heightsOf(element: Element): Heights {
  const style = getComputedStyle(element);
  const pixels = (name: string): number => Number.parseFloat(style.getPropertyValue(name));
  return { ruler: pixels('--ruler'), lane: pixels('--lane') };
}

export interface Row {
  id: string;
  name: string;
  colour: string;
}

/** Top to bottom. Review leaves out the rows that have nothing in them. */
export function rowsOf(state: AppState): Row[] {
  const annotating = state.screen === 'annotate';
  const row = (id: string, name: string, colour: string, shown: unknown): Row[] =>
    shown ? [{ id, name, colour }] : [];
  return [
    ...row(PHASE_LANE, 'Phase', '#9aa4b2', annotating || showsPhases(state) || decidedRuns(state, PHASE_LANE).length),
    ...ofKind(labelsOf(state), 'tool'),
    ...row(UNSURE_LANE, 'Unsure', '#ffc46b', annotating || decidedRuns(state, UNSURE_LANE).length),
    ...row(OUTSIDE_LANE, 'Out of body', '#d9b8ff', hasPictures(state)),
    ...row(GRAPH_LANE, 'Drawn graph', '#7f93b3', decidedRuns(state, GRAPH_LANE).length),
    ...row(NOTES_ROW, 'Notes', '#e8ecf2', state.history.document.notes.length),
    ...row(DISAGREEMENTS_ROW, 'Disagreements', '#ff6b6b', annotating && comparisonOf(state)),
    ...row(OWN_DISTANCE_ROW, 'From its phase', '#7aa7c7', state.phasesShown && showsPhases(state)),
    ...row(ANY_DISTANCE_ROW, 'From any phase', '#a9b4c4', state.phasesShown && showsPhases(state)),
  ];
}
