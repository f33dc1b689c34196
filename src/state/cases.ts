import { proxy } from 'comlink';
import { CHOLECYSTECTOMY_TOOLS } from '../case/vocabulary';
import type { View } from '../player/player';
import { drawnIntervals, writeScript } from '../practice/script';
import { fetchClip } from '../video/fetch-clip';
import type { Source } from '../video/recording';
import { LOCAL_SAMPLE, SAMPLE } from '../video/sample';
import { chooseModel, followCase } from './analysis';
import { followPlayhead } from './playback';
import { type OpenCase, useApp, useLive } from './store';
import { player, report } from './workers';

const PRACTICE_SEED = 1;

function viewed(view: View): void {
  const moved = view.frame !== useLive.getState().view.frame;
  useLive.setState({ view });
  if (view.playing !== useApp.getState().playing) useApp.setState({ playing: view.playing });
  if (moved) followPlayhead();
}

/** Shows `text` with Cancel while `job` runs. A later wait cancels this one. */
async function wait(text: string, job: (signal: AbortSignal) => Promise<void>): Promise<void> {
  useApp.getState().opening?.cancel();
  const controller = new AbortController();
  const cancel = (): void => {
    controller.abort();
    void player.giveUpOpening();
    useApp.setState({ opening: undefined });
  };
  useApp.setState({ opening: { text, cancel }, problem: undefined });
  await job(controller.signal).catch((error: unknown) => controller.signal.aborted || report(error));
  if (!controller.signal.aborted) useApp.setState({ opening: undefined });
}

async function open(title: string, source: Source, drawn?: OpenCase['drawn']): Promise<void> {
  if (typeof VideoDecoder === 'undefined') {
    throw new Error('This browser cannot decode video here. Use a current Chrome or Edge, at localhost or over https.');
  }
  const info = await player.open(source, proxy({ viewed, failed: report }));
  if (!info) return;
  useLive.setState({ view: useLive.getInitialState().view, span: { from: 0, to: info.table.duration } });
  useApp.setState({
    current: { ...info, id: crypto.randomUUID(), title, source, drawn },
    proposals: undefined,
    playing: false,
    rate: 1,
    muted: true,
  });
  void followCase();
}

/** A recording or a model, as dropped or picked. */
export async function openFiles(files: readonly File[]): Promise<void> {
  const [file] = files;
  if (!file) return;
  if (files.length > 1) return report(`Those are ${files.length} files. Open one recording at a time.`);
  if (/\.safetensors$/i.test(file.name)) return chooseModel(file);
  await wait(`Opening ${file.name}`, () => open(file.name, { kind: 'videos', files: [file] }));
}

export function openPractice(): Promise<void> {
  const script = writeScript(PRACTICE_SEED);
  const drawn = Object.fromEntries(CHOLECYSTECTOMY_TOOLS.map((tool) => [tool, drawnIntervals(script, tool)]));
  return wait('Drawing the practice case', () =>
    open('Practice case (drawn, not real surgery)', { kind: 'practice', seed: PRACTICE_SEED }, drawn),
  );
}

export async function lookForSample(): Promise<void> {
  const response = await fetch(LOCAL_SAMPLE, { method: 'HEAD' }).catch(() => undefined);
  // Some hosts answer every address with the app's page.
  useApp.setState({ sampleIsLocal: response?.headers.get('content-type') === 'video/mp4' });
}

export function openSample(): Promise<void> {
  const { sampleIsLocal } = useApp.getState();
  return wait(`${sampleIsLocal ? 'Opening' : 'Downloading'} the sample`, async (signal) => {
    const file = await fetchClip(sampleIsLocal ? { ...SAMPLE, address: LOCAL_SAMPLE } : SAMPLE, signal, (share) =>
      useApp.setState(({ opening }) => ({ opening: opening && { ...opening, share } })),
    );
    if (!signal.aborted) await open(file.name, { kind: 'videos', files: [file] });
  });
}

export function closeCase(): void {
  void player.close();
  useApp.setState({ current: undefined, playing: false, problem: undefined });
  void followCase();
}
