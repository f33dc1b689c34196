import { pMapIterable } from 'p-map';
import { at, countWhile } from '../case/arrays';
import { chooseFrames, secondFrames, secondOf, timeOf } from '../case/frame-table';
import { Grid } from '../case/grid';
import type { Proposals } from '../case/proposals';
import type { FrameReading } from '../case/reading';
import type { Recording } from '../video/recording';
import { CaseDecisions } from './case-decisions';
import { isRare, type Mode } from './decision';
import { type Engine, URGENCY } from './engine';
import { LiveSmoother } from './live-smoother';
import type { Network } from './network';
import { Sequence } from './sequence';
import { type Step, spread } from './smoother';

export type Line = FrameReading & Step & { phase?: string };

export interface ReadEvents {
  take(lines: Line[]): unknown;
  progressed(share: number): unknown;
}

/** Names the phases of the next seconds, from their tools. Offline it is given all of them at once. */
export type Phaser = (seconds: boolean[][]) => Promise<string[]>;

/**
 * Reads frames 0, `every`, 2 × `every`… or else one a second. Offline, none is handed over until all are read.
 * Empty `proposals` are filled on the way, as the app's own analysis would fill them.
 */
export async function readAll(
  engine: Engine,
  recording: Recording,
  { every, mode }: { every?: number; mode: Mode },
  { take, progressed }: ReadEvents,
  phaser?: Phaser,
  proposals?: Proposals,
): Promise<void> {
  const { table } = recording;
  const run = <Result>(job: (network: Network) => Promise<Result>): Promise<Result> =>
    engine.run(URGENCY.wholeCase, job);
  const { smoothers, superclasses } = await run(async (network) => network);
  const smooths = table.times.length > 1 && smoothers[mode] !== undefined;
  const wanted = new Set(chooseFrames(table, every));
  const seconds = chooseFrames(table);
  const speakers = secondFrames(table);
  const phases: string[] = [];
  const steps: Step[] = [];
  const held: Line[] = [];
  const decided = (line: Line, present: boolean[]): Line => ({
    ...line,
    present,
    rare: isRare(superclasses, present),
    phase: phases[secondOf(table, line.frame)],
  });

  const sequence = new Sequence(recording, new Grid(table), wanted);
  const live = new LiveSmoother((index) => steps[index]);
  const decisions = proposals && new CaseDecisions(table, proposals);
  try {
    const frames = [...new Set([...wanted, ...seconds, ...(proposals?.grid.frames ?? [])])].sort((a, b) => a - b);
    const read = (frame: number): Promise<FrameReading> => run((network) => sequence.read(network, frame));
    for await (const { pooled: _, ...reading } of pMapIterable(frames, read, { concurrency: engine.lanes })) {
      const line = { ...reading, time: timeOf(table, reading.frame) };
      const index = steps.length;
      if (proposals?.grid.has(line.frame)) proposals.add({ ...line, slot: proposals.grid.slotOf(line.frame) });
      if (seconds[index] === line.frame) steps.push(line);
      else if (!wanted.has(line.frame)) continue;
      await progressed((line.frame + 1) / table.times.length);
      if (mode === 'offline' && (smooths || phaser)) {
        if (wanted.has(line.frame)) held.push(line);
        continue;
      }
      const { present } = smooths ? await run((network) => live.decide(network.smoothers.online, index, line)) : line;
      const spoken = countWhile(speakers, (frame) => frame <= line.frame) - phases.length;
      if (phaser && spoken > 0) phases.push(...(await phaser(Array(spoken).fill(present))));
      if (wanted.has(line.frame)) await take([decided(line, present)]);
    }
    if (decisions) await run((network) => decisions.finish(network));
    if (held.length === 0) return;
    const smoothed = await run((network) => network.smooth('offline', steps));
    const toolsAt = (frame: number): boolean[] => at(smoothed, countWhile(seconds, (each) => each <= frame) - 1);
    for (const phase of (await phaser?.(speakers.map(toolsAt))) ?? []) phases.push(phase);
    await take(
      held.map((line) => decided(line, smooths ? spread(line, line.frame, seconds, smoothed) : [...line.present])),
    );
  } finally {
    sequence.close();
    live.dispose();
    decisions?.dispose();
  }
}
