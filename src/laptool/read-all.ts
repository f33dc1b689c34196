import { pMapIterable } from 'p-map';
import { chooseFrames, timeOf } from '../case/frame-table';
import { Grid } from '../case/grid';
import type { FrameReading } from '../case/reading';
import type { Recording } from '../video/recording';
import { isRare, type Mode } from './decision';
import { type Engine, URGENCY } from './engine';
import { LiveSmoother } from './live-smoother';
import type { Network } from './network';
import { Sequence } from './sequence';
import { type Step, spread } from './smoother';

export type Line = FrameReading & Step;

export interface ReadEvents {
  take(lines: Line[]): unknown;
  progressed(share: number): unknown;
}

/** Reads frames 0, `every`, 2 × `every`… or else one a second. Offline, none is handed over until all are read. */
export async function readAll(
  engine: Engine,
  recording: Recording,
  { every, mode }: { every?: number; mode: Mode },
  { take, progressed }: ReadEvents,
): Promise<void> {
  const { table } = recording;
  const run = <Result>(job: (network: Network) => Promise<Result>): Promise<Result> =>
    engine.run(URGENCY.wholeCase, job);
  const { smoothers, superclasses } = await run(async (network) => network);
  const smooths = table.times.length > 1 && smoothers[mode] !== undefined;
  const wanted = new Set(chooseFrames(table, every));
  const seconds = smooths ? chooseFrames(table) : [];
  const steps: Step[] = [];
  const held: Line[] = [];
  const decided = (line: Line, present: boolean[]): Line => ({ ...line, present, rare: isRare(superclasses, present) });

  const sequence = new Sequence(recording, new Grid(table));
  const live = new LiveSmoother((index) => steps[index]);
  try {
    const frames = [...new Set([...wanted, ...seconds])].sort((a, b) => a - b);
    const read = (frame: number): Promise<FrameReading> => run((network) => sequence.read(network, frame));
    for await (const { pooled: _, ...reading } of pMapIterable(frames, read, { concurrency: engine.lanes })) {
      const line = { ...reading, time: timeOf(table, reading.frame) };
      const index = steps.length;
      if (seconds[index] === line.frame) steps.push(line);
      await progressed((line.frame + 1) / table.times.length);
      if (!wanted.has(line.frame)) continue;
      if (!smooths) await take([line]);
      else if (mode === 'offline') held.push(line);
      else
        await take([
          decided(line, (await run((network) => live.decide(network.smoothers.online, index, line))).present),
        ]);
    }
    if (held.length === 0) return;
    const smoothed = await run((network) => network.smooth('offline', steps));
    await take(held.map((line) => decided(line, spread(line, line.frame, seconds, smoothed))));
  } finally {
    sequence.close();
    live.dispose();
  }
}
