import { newDocument } from '../case/document';
import type { Result } from '../formats/result-file';
import { addCase, casesOfRecording, loadCase, neutralTitle, newCase, saveAnalysis } from './cases';

// Milliseconds are the coarsest clock that a container has.
const SAME_TIME = 1e-3;

/** Gives an analysis to each case of its recording, or else starts a case. Says whether it started one. */
export async function storeResult({ recording, table, analysis }: Result, name: string): Promise<boolean> {
  const known = await casesOfRecording(recording.fingerprint);
  if (known.length === 0) {
    await addCase(newCase(await neutralTitle(), recording, table, newDocument()), [analysis]);
    return true;
  }
  const { model, ...results } = analysis;
  const fitting: string[] = [];
  for (const { id } of known) {
    const { times } = (await loadCase(id)).table;
    const isSame = (time: number, frame: number): boolean => Math.abs(time - (times[frame] ?? Infinity)) < SAME_TIME;
    if (times.length === table.times.length && table.times.every(isSame)) fitting.push(id);
  }
  if (fitting.length === 0)
    throw new Error(
      `${name} does not fit "${known[0]?.title}", whose frames have other times. For images, give --fps the case's rate.`,
    );
  for (const id of fitting) await saveAnalysis(id, model, results);
  return false;
}
