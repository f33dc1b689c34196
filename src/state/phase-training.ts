/** What ProtoFlow is to learn from. */
import { at } from '../case/arrays';
import { lanesOf } from '../case/document';
import { Proposals } from '../case/proposals';
import { graphOf } from '../case/scene-graph';
import { operationOf } from '../case/scenes';
import type { TitledOperation } from '../formats/label-folder';
import { loadAnalyses, loadCase } from '../storage/cases';
import { sceneSourceOf } from './selectors';
import { useApp } from './store';
import { useTraining } from './training-store';

/** From the label set that was last worked on. Tools that nobody has decided are the model's, as they will be in use. */
async function libraryOperation(id: string): Promise<TitledOperation> {
  const app = useApp.getState();
  if (app.current?.id === id)
    return { ...operationOf({ ...sceneSourceOf(app), table: app.current.table }), title: app.current.title };
  const [{ summary, table, history }, analyses] = await Promise.all([loadCase(id), loadAnalyses(id)]);
  const { document } = history;
  const set = document.sets.find((each) => each.id === summary.place?.set) ?? at(document.sets, 0);
  const analysis = analyses.find(({ model }) => model === app.model?.fingerprint) ?? analyses.at(-1);
  const proposed = analysis && Proposals.stored(table, analysis).lanes(document.labels);
  return {
    ...operationOf({
      ...document,
      table,
      proposed,
      lanes: lanesOf(document, set.id),
      graph: graphOf(document, set.id),
    }),
    title: summary.title,
  };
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
