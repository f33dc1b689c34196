/** What to train on: cases, their recordings, and a preview of what would be done with them. */
import { proxy } from 'comlink';
import { labellingOf, setOf } from '../case/document';
import { messageOf } from '../case/errors';
import type { Entry } from '../formats/data-folder';
import type { TitledOperation } from '../formats/label-folder';
import { outlineOf } from '../protoflow/training/split';
import { partMarks } from '../sources/reorder';
import { casesOfRecording, listCases, loadCase } from '../storage/cases';
import { fingerprint } from '../video/fingerprint';
import type { Source } from '../video/recording';
import { startTrainingWorker } from '../workers/start';
import type { TrainingWorker } from '../workers/training.worker';
import { askForFiles } from './files';
import { report, runJob } from './notices';
import { chosenOperations } from './phase-training';
import { askForSource, reachSource } from './reaching';
import { type CaseSummary, useApp } from './store';
import { addSources, type TrainingCase, type TrainingState, useTraining } from './training-store';

/** The labels as they are now, from the label set that was last worked on. */
async function libraryCase(key: string): Promise<TrainingCase> {
  const { current, history: open, set: chosen } = useApp.getState();
  const { title, recording, table, history, set } =
    current?.id === key
      ? { ...current, history: open, set: chosen }
      : await loadCase(key).then(({ summary, ...stored }) => ({ ...summary, ...stored, set: summary.place?.set }));
  const { labels, lanes } = labellingOf(history.document, setOf(history.document, set).id);
  return { key, title, fingerprint: recording.fingerprint, table, labels, lanes };
}

export function chosenCases(): Promise<TrainingCase[]> {
  const { chosen, folder } = useTraining.getState();
  const inLibrary =
    useApp.getState().library?.filter(({ id, recording }) => chosen.includes(id) && recording.fingerprint) ?? [];
  const inFolder = folder?.cases.filter(({ key }) => chosen.includes(key)) ?? [];
  // In an order that opening a case does not change, so that the split stays the same.
  return Promise.all([
    ...inLibrary
      .map(({ id }) => id)
      .sort()
      .map(libraryCase),
    ...inFolder,
  ]);
}

/** Reaches the recordings that there is a way back to. It may prompt, so it must follow a click. */
export async function reachRecordings(cases: readonly TrainingCase[]): Promise<void> {
  for (const { fingerprint: mark } of cases) {
    const [summary] = useTraining.getState().sources.has(mark) ? [] : await casesOfRecording(mark);
    const source = summary && (await reachSource(summary));
    if (source) addSources([[mark, source]]);
  }
}

/** Asks for videos, and knows them by their contents. */
export function findRecordings(): void {
  askForFiles({}, (files) =>
    runJob('Checking the recordings', async () => {
      const marks = await Promise.all(files.map((file) => fingerprint([file])));
      const known = new Set<File>();
      for (const { recording } of await listCases()) {
        const own = partMarks(recording).map((mark) => files[marks.indexOf(mark)]);
        if (!own.every((file) => file !== undefined)) continue;
        addSources([[recording.fingerprint, { kind: 'videos', files: own }]]);
        for (const file of own) known.add(file);
      }
      const strangers = files.filter((file) => !known.has(file)).map(({ name }) => name);
      if (strangers.length > 0)
        throw new Error(`No case in the library has this as its recording: ${strangers.join(', ')}.`);
    }),
  );
}

export function findImages(summary: CaseSummary): void {
  askForSource(summary, (source) => addSources([[summary.recording.fingerprint, source]]));
}

/** Asks for a folder, and has a worker read it. */
function withFolder(
  read: (worker: TrainingWorker, entries: Entry<File>[], progressed: (share: number) => void) => Promise<void>,
): void {
  askForFiles({ webkitdirectory: true }, (files) =>
    runJob('Reading the folder', async ({ signal, progressed }) => {
      const { remote, stop } = startTrainingWorker(report);
      signal.addEventListener('abort', stop);
      await read(
        remote,
        files.map((file) => ({ file, path: file.webkitRelativePath })),
        proxy(progressed),
      ).finally(stop);
    }),
  );
}

export function pickFolder(): void {
  withFolder(async (worker, entries, progressed) => {
    const { cases, remarks } = await worker.openFolder(entries, progressed);
    addSources(cases.map(({ fingerprint: mark, source }): [string, Source] => [mark, source]));
    const keyed = cases.map(({ source: _, ...labelled }) => ({ ...labelled, key: labelled.fingerprint }));
    useTraining.setState({ folder: { cases: keyed, remarks }, chosen: keyed.map(({ key }) => key) });
  });
}

export function pickLabelFolder(): void {
  withFolder(async (worker, entries, progressed) => {
    const { operations, remarks } = await worker.readOperations(entries, progressed);
    const keyed = operations.map((operation, index) => ({ ...operation, key: `labels ${index}` }));
    useTraining.setState({ labelFolder: { operations: keyed, remarks }, chosen: keyed.map(({ key }) => key) });
  });
}

function phasesOutlined(operations: TitledOperation[]): TrainingState['phasePreview'] {
  const { phaseModel } = useApp.getState();
  const lessons = operations.map((operation) => ({ ...operation, credit: operation.title }));
  return phaseModel && lessons.length > 0
    ? { outline: outlineOf(lessons, useTraining.getState().phaseSettings, phaseModel) }
    : undefined;
}

/** Keeps the preview in step with the choices, while the Train screen shows it. Returns how to stop. */
export function watchPreview(): () => void {
  const { remote, stop } = startTrainingWorker(report);
  let [busy, stale] = [false, false];
  const refresh = async (): Promise<void> => {
    stale = true;
    if (busy) return;
    busy = true;
    useTraining.setState({ previewing: true });
    while (stale) {
      stale = false;
      const { model } = useApp.getState();
      const outlined = async (cases: TrainingCase[]): Promise<TrainingState['preview']> =>
        model && cases.length > 0
          ? {
              outline: await remote.outline({ model: model.file, cases, settings: useTraining.getState().settings }),
              labels: cases.flatMap(({ labels }) => labels),
            }
          : undefined;
      const unfit = (error: unknown): { unfit: string } => ({ unfit: messageOf(error) });
      const previews =
        useTraining.getState().target === 'tools'
          ? { preview: await chosenCases().then(outlined).catch(unfit) }
          : { phasePreview: await chosenOperations().then(phasesOutlined).catch(unfit) };
      if (!stale) useTraining.setState({ ...previews, previewing: false });
    }
    busy = false;
  };
  const stops = [
    stop,
    useTraining.subscribe(
      (now, before) =>
        (['target', 'chosen', 'settings', 'phaseSettings'] as const).some((key) => now[key] !== before[key]) &&
        refresh(),
    ),
    useApp.subscribe(
      (now, before) =>
        (['model', 'phaseModel', 'library'] as const).some((key) => now[key] !== before[key]) && refresh(),
    ),
  ];
  const { current } = useApp.getState();
  if (current && useTraining.getState().chosen.length === 0) useTraining.setState({ chosen: [current.id] });
  void refresh();
  return () => {
    for (const each of stops) each();
  };
}
