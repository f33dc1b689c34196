import { at } from '../case/arrays';
import { MAX_FRAMES } from '../case/frame-table';
import { union } from '../case/intervals';
import { nextKeyFrame, type PacketIndex } from './packet-index';

// The share of frames that must come at one interval for the rate to count as steady.
const STEADY_SHARE = 0.9;

export interface Gap {
  /** The frame that follows it. */
  before: number;
  frames: number;
}

/** Where a steady rate skips frames. Either the recorder dropped them, or damage has hidden their packets. */
export function gapsIn({ table: { times } }: PacketIndex): Gap[] {
  const steps = times.subarray(1).map((time, frame) => time - at(times, frame));
  const usual = steps.toSorted()[steps.length >> 1] ?? 0;
  const steady = steps.filter((step) => Math.abs(step - usual) < usual / 4);
  if (steady.length === 0 || steady.length < STEADY_SHARE * steps.length) return [];
  // The mean, since Matroska rounds times to milliseconds.
  const length = steady.reduce((sum, step) => sum + step) / steady.length;
  const gaps: Gap[] = [];
  steps.forEach((step, frame) => {
    if (step > 1.5 * length) gaps.push({ before: frame + 1, frames: Math.round(step / length) - 1 });
  });
  return gaps.reduce((sum, { frames }) => sum + frames, times.length) > MAX_FRAMES ? [] : gaps;
}

/** Gives the frames of `gaps` their numbers back, so that later frames keep theirs. */
export function withLostFrames(index: PacketIndex, gaps: readonly Gap[]): PacketIndex {
  const lostBefore = new Map(gaps.map(({ before, frames }) => [before, frames]));
  const times: number[] = [];
  const numbers = index.table.times.map((time, frame) => {
    const [previous = 0, lost = 0] = [times.at(-1), lostBefore.get(frame)];
    for (let place = 1; place <= lost; place++) times.push(previous + ((time - previous) * place) / (lost + 1));
    return times.push(time) - 1;
  });
  const renumbered = (frame: number): number => numbers[frame] ?? frame;
  const whole = {
    ...index,
    table: { ...index.table, times: Float64Array.from(times) },
    frameOfPacket: index.frameOfPacket.map(renumbered),
    keys: index.keys.map((key) => ({ ...key, frame: renumbered(key.frame) })),
  };
  // What follows a loss was predicted from it, up to the next key frame.
  const lost = gaps.map(({ before, frames }) => {
    const start = renumbered(before) - frames;
    return { start, end: nextKeyFrame(whole, start) };
  });
  return { ...whole, lost: union(lost) };
}
