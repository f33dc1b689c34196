import type { CaseDocument } from '../case/document';
import { putSet, withSharedParts } from '../case/document-edits';
import type { FrameTable } from '../case/frame-table';
import { checkFrameTimes, type ImportOptions, importLabels } from '../formats/import';
import type { Found } from '../formats/model';
import { hint } from './notices';
import { edit } from './saving';
import { activeSet } from './selectors';
import { useApp } from './store';

export interface ImportPlan extends Omit<ImportOptions, 'table'> {
  founds: Found[];
  /** Those that come from case files of this recording. Their masks, out-of-body spans and safety view come too. */
  copies: CaseDocument[];
  /** Given when `set` is a new one. */
  setName?: string;
}

/** What the case would be after the import. It throws the reason if it cannot be done. */
export function rehearse(
  document: CaseDocument,
  table: FrameTable,
  { founds, copies, setName, ...options }: ImportPlan,
): ReturnType<typeof importLabels> {
  for (const found of founds) checkFrameTimes(found, table);
  const start = setName === undefined ? document : putSet(document, { id: options.set, name: setName, blind: false });
  return importLabels(copies.reduce(withSharedParts, start), founds, { ...options, table });
}

/** Labels that go into a new set are shown beside the one in hand. */
export function finishImport(document: CaseDocument, set: string): void {
  const changed = edit('Import labels', () => document);
  const isBeside = changed && set !== activeSet(useApp.getState()).id;
  useApp.setState({
    dialog: undefined,
    selection: undefined,
    ...(isBeside && { comparedWith: set, screen: 'annotate', phasesShown: true }),
  });
  if (!useApp.getState().readOnly)
    hint(changed ? 'Imported. One undo takes it all back.' : 'The case has those labels already.');
}
