import { proxy, transfer } from 'comlink';
import PQueue from 'p-queue';
import { Proposals, type SlotResult } from '../case/proposals';
import { toolLabels } from '../case/vocabulary';
import { BACKEND_CHOICES, type Compute } from '../tensor/compute';
import { mean } from '../tensor/metrics';
import { fetchStarterModel } from '../workers/start';
import { useApp, useLive } from './store';
import { analyser, player, report } from './workers';

// Reports to look back over for the rate and the time left: about four seconds.
const RECENT_REPORTS = 10;

/** Starts the open case's analysis afresh, under the current model. */
export async function followCase(): Promise<void> {
  const { current, model } = useApp.getState();
  const proposals = current && model && new Proposals(current.table, model.tools.length);
  useApp.setState({ proposals, sweeping: proposals !== undefined });
  useLive.setState({ progress: { share: 0, framesPerSecond: 0 } });
  if (!current || !proposals) return analyser.unfollow();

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
    if (now.share === 1 && useApp.getState().sweeping) useApp.setState({ sweeping: false });
  };
  const failed = (problem: string): void => {
    if (isCurrent()) useApp.setState({ problem, sweeping: false });
  };

  const { port1, port2 } = new MessageChannel();
  await Promise.all([
    player.listenTo(transfer(port2, [port2])),
    analyser.follow(current.source, transfer(port1, [port1]), proxy({ progressed, failed })),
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
    const { title, backbone, tools } = await analyser.useModel(file ?? (await fetchStarterModel()));
    useApp.setState({ model: { title, backbone, tools: toolLabels(tools), isStarter: !file }, solo: undefined });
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
