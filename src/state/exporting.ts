import { writeCaseFile } from '../formats/case-file';
import type { Sheet } from '../formats/model';
import { FORMATS, type FormatName, withProposals } from '../formats/write';
import { timingOf } from '../sources/image-series';
import { startExportWorker } from '../workers/start-export';
import { runJob } from './notices';
import { sceneSourceOf } from './selectors';
import { type AppState, type OpenCase, useApp } from './store';

export type Target = FormatName | 'trocar';

/** A title as the start of a file's name. */
export const stemOf = (title: string): string => title.replace(/[\\/:*?"<>|]/g, '-');

export function download(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function sheetOf(
  state: AppState,
  { title, table, width, height, source }: OpenCase,
  includeProposals: boolean,
): Sheet {
  const { proposed: _, ...decided } = sceneSourceOf(state);
  const { notes } = state.history.document;
  const sheet = {
    ...decided,
    title,
    table,
    width,
    height,
    isSparse: source.kind === 'images' && timingOf(table).rate <= 1,
    notes,
    proposals: state.proposals,
    proposedPhases: state.workflow?.runs,
  };
  return includeProposals ? withProposals(sheet) : sheet;
}

function written(format: FormatName, { proposals, ...sheet }: Sheet, signal: AbortSignal): Promise<Blob> {
  return new Promise((resolve, reject) => {
    const { remote: write, stop } = startExportWorker(reject);
    signal.addEventListener('abort', stop);
    write(format, sheet, proposals?.analysis).then(resolve, reject).finally(stop);
  });
}

/** From what is in memory, so that it works when storage does not. */
export function exportCase(target: Target, includeProposals: boolean): Promise<void> {
  return runJob('Exporting', async ({ signal }) => {
    const state = useApp.getState();
    const { current, model, proposals, history } = state;
    if (!current) return;
    const stem = stemOf(current.title);
    if (target === 'trocar') {
      const analyses = model && proposals ? [{ model: model.fingerprint, ...proposals.analysis }] : [];
      return download(`${stem}.trocar`, writeCaseFile({ ...current, document: history.document, analyses }));
    }
    const sheet = sheetOf(state, current, includeProposals);
    download(stem + FORMATS[target].suffix, await written(target, sheet, signal));
  });
}
