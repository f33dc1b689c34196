import { proxy, transfer } from 'comlink';
import PQueue from 'p-queue';
import { Proposals, type SlotResult } from '../case/proposals';
import { loadAnalyses, saveAnalysis } from '../storage/cases';
import { BACKEND_CHOICES, type Compute } from '../tensor/compute';
import { mean } from '../tensor/metrics';
import { fingerprint } from '../video/fingerprint';
import { fetchStarterModel } from '../workers/start';
import { report } from './notices';
import { useApp, useLive } from './store';
import { analyser, player } from './workers';

// Reports to look back over for the rate and the time left: about four seconds.
const RECENT_REPORTS = 10;

const SAVE_MS = 2000;
let following = 0;

/** Takes up the open case's analysis under the current model, from wherever it had got to. */
export async function followCase(): Promise<void> {
  const turn = ++following;
  const { current, model } = useApp.getState();
  useApp.setState({ proposals: undefined, sweeping: false, doubt: undefined });
  useLive.setState({ progress: { share: 0, framesPerSecond: 0 } });
  if (!current || !model) return analyser.unfollow();
  // An analysis can be made again, so faults in storage are left for the labels to report.
  const stored = await loadAnalyses(current.id).catch(() => []);
  if (turn !== following) return;
  const proposals = new Proposals(
    current.table,
    model.tools,
    stored.find((analysis) => analysis.model === model.fingerprint),
  );
  useApp.setState({ proposals, sweeping: proposals.share < 1 });
  useLive.setState({ progress: { share: proposals.share, framesPerSecond: 0 } });
  let saved = { at: 0, share: proposals.share };

  const isCurrent = (): boolean => useApp.getState().proposals === proposals;
  const recent: { at: number; share: number; rate: number }[] = [];
  const progressed = (results: SlotResult[], rate: number): void => {
    if (!isCurrent()) return;
    for (const result of results) proposals.add(result);
    const now = { at: performance.now() / 1000, share: proposals.share, rate };
    if (recent.push(now) > RECENT_REPORTS) recent.shift();
    const [then = now] = recent;
    const secondsLeft =
      now.share > then.share ? ((1 - now.share) * (now.at - then.at)) / (now.share - then.share) : undefined;
    const framesPerSecond = mean(recent.slice(-4).map((past) => past.rate));
    useLive.setState({ progress: { share: now.share, framesPerSecond, secondsLeft } });
    if (now.share > saved.share && (now.share === 1 || Date.now() - saved.at > SAVE_MS)) {
      saved = { at: Date.now(), share: now.share };
      saveAnalysis(current.id, model.fingerprint, proposals.analysis).catch(() => {});
    }
    if (now.share === 1 && useApp.getState().sweeping) useApp.setState({ sweeping: false });
  };
  const failed = (problem: string): void => {
    if (isCurrent()) useApp.setState({ problem, sweeping: false });
  };

  const { port1, port2 } = new MessageChannel();
  await Promise.all([
    player.listenTo(transfer(port2, [port2])),
    analyser.follow(
      current.source,
      proposals.analysis.analysed,
      transfer(port1, [port1]),
      proxy({ progressed, failed }),
    ),
  ]).catch(report);
}

export function setSweeping(sweeping: boolean): void {
  useApp.setState({ sweeping });
  void analyser.setSweeping(sweeping);
}

// In turn, or a model picked while the starter is still arriving would be replaced by it.
const modelChanges = new PQueue({ concurrency: 1 });

/** A model file, or else the starter. If it cannot be used, the model in use stays. */
export async function chooseModel(file?: File): Promise<void> {
  useApp.setState({ modelLoading: true, ...(file && { problem: undefined }) });
  const change = async (): Promise<void> => {
    const source = file ?? (await fetchStarterModel());
    const [facts, mark] = await Promise.all([analyser.useModel(source), fingerprint([source])]);
    useApp.setState({ model: { ...facts, fingerprint: mark, isStarter: !file }, solo: undefined });
    await followCase();
  };
  await modelChanges.add(change).catch(report);
  useApp.setState({ modelLoading: modelChanges.pending > 0 });
}

export function startAnalysis(): void {
  const choice = BACKEND_CHOICES.find((name) => name === new URLSearchParams(location.search).get('backend')) ?? 'auto';
  analyser
    .start(
      choice,
      proxy((compute: Compute) => useApp.setState({ compute })),
    )
    .catch(report);
  void chooseModel();
}
