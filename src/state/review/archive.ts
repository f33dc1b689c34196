/** The whole library, for searches and comparisons. It is read only while a screen asks for it. */
import { proxy } from 'comlink';
import PQueue from 'p-queue';
import { create } from 'zustand';
import { secondOf } from '../../case/frame-table';
import type { Chronicle } from '../../review/chronicle';
import { type Example, embeddingAt, type Likeness } from '../../review/likeness';
import type { Peer } from '../../review/peers';
import type { PhaseReader } from '../../review/phase-reading';
import type { Answer } from '../../review/search';
import type { Backlog } from '../../storage/archive';
import type { ArchiveWorker } from '../../workers/archive.worker';
import type { PhasesWorker } from '../../workers/phases.worker';
import { startPhasesWorker } from '../../workers/start';
import { startArchiveWorker } from '../../workers/start-archive';
import { download } from '../exporting';
import { modelsSettled } from '../models';
import { report, runJob } from '../notices';
import { saveNow } from '../saving';
import { type AppState, playhead, useApp } from '../store';

/** `backlog` is new whenever more of the library has been read, so what was worked out from it is worked out again. */
export const useArchive = create<{ backlog?: Backlog }>(() => ({}));

const TELL_MS = 700;

let worker: ArchiveWorker | undefined;
let isExporting = false;
// Its own, so that the open case's reading is not disturbed.
let phaser: { remote: PhasesWorker; model?: string } | undefined;
// It holds one operation at a time.
const readings = new PQueue({ concurrency: 1 });

function archive(): ArchiveWorker {
  worker ??= startArchiveWorker(report);
  return worker;
}

const readerOf =
  ({ phaseModel }: AppState): PhaseReader['outline'] =>
  (operation) =>
    readings.add(async () => {
      if (!phaseModel) return undefined;
      phaser ??= { remote: startPhasesWorker(report) };
      if (phaser.model !== phaseModel.fingerprint) await phaser.remote.useModel(phaseModel.file);
      phaser.model = phaseModel.fingerprint;
      await phaser.remote.set(operation);
      return phaser.remote.outline();
    });

async function refresh(told: (backlog: Backlog) => void, only?: string): Promise<void> {
  await Promise.all([saveNow(), modelsSettled()]);
  const state = useApp.getState();
  const { model, phaseModel } = state;
  const readers = { tools: model?.fingerprint, phases: phaseModel?.fingerprint };
  await archive().refresh(readers, phaseModel, proxy(readerOf(state)), proxy(told), only);
}

/** Keeps the archive in step with the library and the models. Returns how to stop. */
export function watchArchive(): () => void {
  let toldAt = 0;
  const told = (backlog: Backlog): void => {
    if (backlog.unread + backlog.unphased > 0 && performance.now() - toldAt < TELL_MS) return;
    toldAt = performance.now();
    useArchive.setState({ backlog });
  };
  const again = (): void => {
    if (!useApp.getState().modelLoading && !isExporting) refresh(told).catch(report);
  };
  again();
  // An export's end takes the reading up again.
  const parts = ['library', 'model', 'phaseModel', 'modelLoading', 'job'] as const;
  const unsubscribe = useApp.subscribe(
    (now, before) => !now.job && parts.some((part) => now[part] !== before[part]) && again(),
  );
  return () => {
    unsubscribe();
    useArchive.setState({ backlog: undefined });
    if (!isExporting) void archive().stop();
  };
}

export const searchLibrary = (query: string): Promise<Answer> => archive().search(query);
export const peersInLibrary = (): Promise<Peer[]> => archive().peers();

/** With its phases proposed. */
export async function chronicleOfStored(id: string): Promise<Chronicle | undefined> {
  await refresh(() => {}, id);
  return archive().chronicle(id);
}

/** Nothing, where the model of phases has had no scene to read. */
export function exampleAtPlayhead(): Example | undefined {
  const { current, workflow } = useApp.getState();
  if (!current || !workflow) return undefined;
  const time = secondOf(current.table, playhead());
  const embedding = embeddingAt(workflow, time);
  return embedding.length > 0 && !embedding.some(Number.isNaN) ? { id: current.id, time, embedding } : undefined;
}

export const momentsLike = (example: Example): Promise<Likeness[]> =>
  archive().alike(example, useApp.getState().phaseModel?.fingerprint ?? '');

export function exportFigures(): Promise<void> {
  return runJob('Working out the figures', async ({ signal, progressed }) => {
    signal.addEventListener('abort', () => archive().stop());
    let [total, damaged] = [0, [] as string[]];
    const told = (backlog: Backlog): void => {
      const left = backlog.unphased || backlog.unread;
      total ||= left;
      damaged = backlog.damaged;
      if (left < total) progressed(1 - left / total);
    };
    isExporting = true;
    await refresh(told).finally(() => {
      isExporting = false;
    });
    signal.throwIfAborted();
    download('trocar-figures.csv', await archive().figures());
    if (damaged.length > 0) throw new Error(`Left out, as they cannot be read: ${damaged.join(', ')}.`);
  });
}
