import { proxy, transfer } from 'comlink';
import { mean } from '../case/numbers';
import { Proposals, type SlotResult } from '../case/proposals';
import { loadAnalyses, saveAnalysis } from '../storage/cases';
import { type BackendChoice, type Compute, choiceIn } from '../tensor/compute';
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
  useApp.setState({ proposals: undefined, sweeping: false, unfamiliar: false, doubt: undefined });
  useLive.setState({ progress: { share: 0, framesPerSecond: 0 } });
  if (!current || !model || current.source.kind === 'none') return analyser.unfollow();
  // An analysis can be made again, so faults in storage are left for the labels to report.
  const stored = await loadAnalyses(current.id).catch(() => []);
  if (turn !== following) return;
  const proposals = new Proposals(
    current.table,
    model.tools,
    stored.find((analysis) => analysis.model === model.fingerprint),
  );
  useApp.setState({ proposals, sweeping: proposals.share < 1, unfamiliar: proposals.isUnfamiliar });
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
    if (proposals.isUnfamiliar !== useApp.getState().unfamiliar)
      useApp.setState({ unfamiliar: proposals.isUnfamiliar });
    // The screen's readings were online ones, and the timeline's are now offline.
    if (now.share === 1 && saved.share < 1) void player.forgetReadings();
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
      proposals.analysis,
      { recording: current.recording.fingerprint, cnn: model.cnnMark },
      transfer(port1, [port1]),
      proxy({ progressed, failed }),
    ),
  ]).catch(report);
}

export function setSweeping(sweeping: boolean): void {
  useApp.setState({ sweeping });
  void analyser.setSweeping(sweeping);
}

export const backendChoice = (): BackendChoice => choiceIn(location.search);

export function startAnalysis(): void {
  analyser
    .start(
      backendChoice(),
      proxy((compute: Compute) => useApp.setState({ compute })),
    )
    .catch(report);
}
