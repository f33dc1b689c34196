/** What ProtoFlow is to learn from. */
import { labellingOf, setOf } from '../case/document';
import { Proposals } from '../case/proposals';
import { operationOf } from '../case/scenes';
import type { TitledOperation } from '../formats/label-folder';
import { loadAnalyses, loadCase } from '../storage/cases';
import { activeSet } from './selectors';
import { useApp } from './store';
import { useTraining } from './training-store';

/** From the label set that was last worked on. Tools that nobody has decided are the model's, as they will be in use. */
async function libraryOperation(id: string): Promise<TitledOperation> {
  const app = useApp.getState();
  if (app.current?.id === id) {
    const { table, title } = app.current;
    const labelling = labellingOf(app.history.document, activeSet(app).id);
    // In blind mode too, which hides the proposals only from the person.
    return { ...operationOf({ ...labelling, table, proposed: app.proposals?.lanes(labelling.labels) }), title };
  }
  const [{ summary, table, history }, analyses] = await Promise.all([loadCase(id), loadAnalyses(id)]);
  const labelling = labellingOf(history.document, setOf(history.document, summary.place?.set).id);
  const analysis = analyses.find(({ model }) => model === app.model?.fingerprint) ?? analyses.at(-1);
  const proposed = analysis && Proposals.stored(table, analysis).lanes(labelling.labels);
  return { ...operationOf({ ...labelling, table, proposed }), title: summary.title };
}

export function chosenOperations(): Promise<TitledOperation[]> {
  const { chosen, labelFolder } = useTraining.getState();
  const inLibrary =
    useApp
      .getState()
      .library?.map(({ id }) => id)
      .filter((id) => chosen.includes(id)) ?? [];
  return Promise.all([
    ...inLibrary.sort().map(libraryOperation),
    ...(labelFolder?.operations.filter(({ key }) => chosen.includes(key)) ?? []),
  ]);
}
