import type { ReactElement } from 'react';
import { type FrameTable, secondsCovered, timeOf } from '../../case/frame-table';
import { clockTime } from '../../case/wording';
import { useRecordingNews } from '../../state/recording-news';
import { useFollower } from '../common/follower';
import './damage-marks.css';

/** Bands across every lane, where the recording has no pictures. */
export function DamageMarks({ table }: { table: FrameTable }): ReactElement | undefined {
  const damaged = useRecordingNews((news) => news.damaged);
  const ref = useFollower<HTMLElement>((marks, { span }) => {
    marks.style.setProperty('--from', String(span.from));
    marks.style.setProperty('--seconds', String(span.to - span.from));
  });
  if (damaged.length === 0) return undefined;
  return (
    <div className="damage-marks" ref={ref}>
      {damaged.map(({ start, end }) => (
        <div
          key={start}
          title={`Damaged from ${clockTime(timeOf(table, start))}: frames ${start} to ${end - 1} have no pictures`}
          style={{
            left: `calc(100% * (${timeOf(table, start)} - var(--from)) / var(--seconds))`,
            width: `calc(100% * ${secondsCovered(table, [{ start, end }])} / var(--seconds))`,
          }}
        />
      ))}
    </div>
  );
}

export function DamageKey(): ReactElement | undefined {
  const any = useRecordingNews((news) => news.damaged.length > 0);
  return any ? <span className="key damaged">Damaged, and skipped</span> : undefined;
}
