/** The Benchmark page's state. It shares nothing with the app's, so that it starts none of the app's workers. */
import { proxy } from 'comlink';
import { create } from 'zustand';
import type { Table } from '../benchmark/own-machine';
import { markdownTable } from '../benchmark/table';
import { messageOf } from '../case/errors';
import { choiceIn, describeCompute } from '../tensor/compute';
import { fetchStarterModel } from '../workers/start';
import { startBenchmarkWorker } from '../workers/start-benchmark';

interface BenchmarkState {
  running?: { share: number; secondsLeft?: number; stop(): void };
  result?: { machine: string; isSoftware: boolean; tables: Table[]; text: string };
  problem?: string;
}

export const useBenchmark = create<BenchmarkState>(() => ({}));

export function endBenchmark(outcome: BenchmarkState = {}): void {
  useBenchmark.getState().running?.stop();
  useBenchmark.setState(outcome, true);
}

export async function startBenchmark(): Promise<void> {
  const failed = (error: unknown): void => endBenchmark({ problem: messageOf(error) });
  const { run, stop } = startBenchmarkWorker(failed);
  useBenchmark.setState({ running: { share: 0, stop } }, true);
  const started = performance.now();
  const progressed = (share: number): void =>
    useBenchmark.setState({
      running: { share, stop, secondsLeft: ((performance.now() - started) / 1000) * (1 / share - 1) },
    });
  try {
    const { compute, tables } = await run(choiceIn(location.search), await fetchStarterModel(), proxy(progressed));
    const machine = describeCompute(compute);
    const text = [machine, navigator.userAgent, ...tables.map(({ title, rows }) => markdownTable(title, rows))].join(
      '\n\n',
    );
    endBenchmark({ result: { machine, isSoftware: compute.backend === 'webgpu' && compute.software, tables, text } });
  } catch (error) {
    failed(error);
  }
}
