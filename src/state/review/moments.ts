/** The open case's chapters and key moments. */
import { proxy } from 'comlink';
import type { SafetyView } from '../../case/document';
import { changeSafety } from '../../case/document-edits';
import { frameAt } from '../../case/frame-table';
import { accept } from '../../case/lane-edits';
import { PHASE_LANE } from '../../case/lanes';
import { type Chronicle, chaptersOf, chronicleOf } from '../../review/chronicle';
import { keyMomentsOf } from '../../review/moments';
import { PREPARATION } from '../../review/standing';
import { editLane } from '../editing';
import { sheetOf } from '../exporting';
import { linkTo, openAt } from '../library';
import { hint, report } from '../notices';
import { playheadTime, seekToFrame } from '../playback';
import { edit } from '../saving';
import { isBlind } from '../selectors';
import { type AppState, type OpenCase, playhead, useApp } from '../store';
import { player } from '../workers';

const LEAD_IN_SECONDS = 3;
const THUMBNAIL_WIDTH = 240;

export function chronicleIn(state: AppState, current: OpenCase): Chronicle {
  const sheet = sheetOf(state, current, false);
  return isBlind(state)
    ? chronicleOf({ ...sheet, proposals: undefined, proposedPhases: undefined })
    : chronicleOf(sheet, state.workflow?.flags);
}

let played: number | undefined;

/** Plays the open case from a little before `time`. */
export function playMoment(time: number): void {
  const { current, playing } = useApp.getState();
  if (!current) return;
  played = time;
  seekToFrame(frameAt(current.table, time - LEAD_IN_SECONDS));
  if (!playing) void player.togglePlaying();
}

/** Pauses on a frame. */
export function showFrame(frame: number): void {
  if (useApp.getState().playing) void player.togglePlaying();
  seekToFrame(frame);
}

export const openMoment = (id: string, time: number): Promise<void> =>
  openAt(id, (table) => frameAt(table, time)).catch(report);

/** Plays the next or the previous of the chapters and key moments. */
export function playNextMoment(direction: 1 | -1): void {
  const state = useApp.getState();
  if (!state.current) return;
  const chronicle = chronicleIn(state, state.current);
  const times = [
    ...chaptersOf(chronicle).map(({ start }) => start),
    ...keyMomentsOf(chronicle).map(({ time }) => time),
  ];
  // During a lead-in, and just after it, the moment that was asked for counts as the present one.
  const now = played !== undefined && Math.abs(played - playheadTime()) < 2 * LEAD_IN_SECONDS ? played : playheadTime();
  const time = times.sort((a, b) => direction * (a - b)).find((each) => direction * (each - now) > 0);
  if (time === undefined) hint(`There is no chapter or key moment ${direction > 0 ? 'after' : 'before'} here.`);
  else playMoment(time);
}

export function assessSafety(change: Partial<SafetyView>): void {
  edit('Assess the Critical View of Safety', (document) => changeSafety(document, change));
}

export function acceptPreparation(): void {
  const proposed = useApp.getState().workflow?.runs.filter(({ value }) => value === PREPARATION) ?? [];
  editLane('Accept the preparation', PHASE_LANE, (runs) => accept(runs, { start: 0, end: Infinity }, proposed));
}

export function copyLink(): void {
  const { current } = useApp.getState();
  if (!current) return;
  const link = linkTo(current.id, playhead());
  // Plain http has no clipboard.
  if (!isSecureContext) prompt('Copy this link to the moment:', link);
  else
    navigator.clipboard.writeText(link).then(() => hint('Link copied. It opens this frame, in this browser.'), report);
}

/** As Review shows the recording: with nothing hidden. A damaged frame has none. */
export async function makeThumbnails(
  { source }: OpenCase,
  frames: number[],
  take: (frame: number, image: Blob) => unknown,
): Promise<void> {
  await player.snapshot(source, frames, { type: 'image/jpeg', width: THUMBNAIL_WIDTH }, proxy(take));
}
