import { type Operation, operationOf } from '../case/scenes';
import type { Sheet } from '../formats/model';
import type { PhaseFacts } from '../protoflow/facts';
import { fitsLabels, phaseRuns } from '../protoflow/phase-runs';
import type { Outline } from '../protoflow/workflow';

/** A model of phases, wherever it runs. */
export interface PhaseReader {
  facts: PhaseFacts;
  outline(operation: Pick<Operation, 'words' | 'scenes'>): Promise<Outline | undefined>;
}

/** The sheet with the model's phases proposed. It has no outline if it is of another procedure, or has no tools. */
export async function withPhases(sheet: Sheet, reader: PhaseReader): Promise<Sheet & { outline?: Outline }> {
  const { labels, table, proposals } = sheet;
  const { words, scenes } = operationOf({ ...sheet, proposed: proposals?.lanes(labels) });
  const outline = fitsLabels(reader.facts, labels) && scenes.some(Boolean) && (await reader.outline({ words, scenes }));
  return outline
    ? { ...sheet, outline, proposedPhases: phaseRuns(reader.facts.phases, labels, table, outline.chapters) }
    : sheet;
}
