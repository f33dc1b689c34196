import { at } from '../case/arrays';
import { MAX_FRAMES } from '../case/frame-table';
import { type Interval, runsWhere, union } from '../case/intervals';
import { nextKeyFrame, type PacketIndex } from './packet-index';

// The share of frames that must come at one interval for the rate to count as steady.
const STEADY_SHARE = 0.8;
// Reordering scatters one loss over this many frames, and times that are guessed near it can be wrong.
const SCATTER = 8;

/** Frames `start` to `end` follow uneven steps. Between them `frames` are missing, most of them just `before` one. */
export interface Gap extends Interval {
  before: number;
  frames: number;
}

/** Where a steady rate skips frames. Either the recorder dropped them, or damage has hidden their packets. */
export function gapsIn({ table: { times } }: PacketIndex): Gap[] {
  const steps = times.subarray(1).map((time, frame) => time - at(times, frame));
  const usual = steps.toSorted()[steps.length >> 1] ?? 0;
  const isSteady = (step: number): boolean => Math.abs(step - usual) < usual / 4;
  const steady = steps.filter(isSteady);
  if (steady.length === 0 || steady.length < STEADY_SHARE * steps.length) return [];
  // The mean, since Matroska rounds times to milliseconds.
  const length = steady.reduce((sum, step) => sum + step) / steady.length;
  const uneven = runsWhere(steps.length, (step) => !isSteady(at(steps, step)));
  const gaps = union(uneven.map(({ start, end }) => ({ start, end: end + SCATTER }))).flatMap(({ start, end: far }) => {
    const end = far - SCATTER;
    const own = steps.subarray(start, end);
    const frames = Math.round((at(times, end) - at(times, start)) / length) - own.length;
    const before = start + 1 + own.indexOf(own.reduce((longest, step) => Math.max(longest, step)));
    return frames > 0 ? [{ start: start + 1, end: end + 1, before, frames }] : [];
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
  const lost = gaps.map(({ start, end }) => ({
    start: renumbered(start - 1) + 1,
    end: nextKeyFrame(whole, renumbered(end - 1) - 1),
  }));
  return { ...whole, lost: union(lost) };
}
