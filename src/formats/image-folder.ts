import { reviewedSpans } from '../case/document';
import { framesEvery, timeOf } from '../case/frame-table';
import { itemAt, outside } from '../case/intervals';
import { ABSENT, PHASE_LANE, runsOf, UNSURE_LANE } from '../case/lanes';
import { ofKind } from '../case/vocabulary';
import type { Sheet } from './model';
import { writeTable } from './table';
import type { Format } from './write';

export const IMAGE_FOLDER: Omit<Format, 'write'> = {
  title: 'Labelled frames (image folder)',
  suffix: '-frames.zip',
  holds: ['tools', 'phases'],
  unreviewed: 'Its frames are left out.',
  remark: () =>
    'It has a JPEG a second, leaving out unsure spans, and labels.csv. Views outside the body are blurred, and the margins and masks are black.',
};

export const imageName = (frame: number, ending = 'jpg'): string => `${String(frame).padStart(6, '0')}.${ending}`;

/** The frames that are fit to train on, a second apart, and the table of their labels. */
export function labelledFrames({ labels, lanes, table }: Sheet): { frames: number[]; csv: string } {
  const usable = outside(reviewedSpans(labels, lanes), runsOf(lanes, UNSURE_LANE));
  const frames = framesEvery(table, 1).filter((frame) => itemAt(usable, frame));
  if (frames.length === 0) throw new Error('No frame is reviewed yet, so there is nothing to train on.');
  const tools = ofKind(labels, 'tool');
  const valueAt = (lane: string, frame: number): string | undefined => itemAt(runsOf(lanes, lane), frame)?.value;
  const rows = frames.map((frame) => [
    imageName(frame),
    frame,
    Number(timeOf(table, frame).toFixed(6)),
    labels.find(({ id }) => id === valueAt(PHASE_LANE, frame))?.name ?? '',
    ...tools.map(({ id }) => Number(valueAt(id, frame) !== ABSENT)),
  ]);
  return {
    frames,
    csv: writeTable([['file', 'frame', 'time', 'phase', ...tools.map(({ name }) => name)], ...rows], ','),
  };
}
