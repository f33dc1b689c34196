import { type ReactElement, useCallback } from 'react';
import { timeOf } from '../../case/frame-table';
import type { Span } from '../../case/span';
import { clockTime } from '../../case/wording';
import { activeLane, showsPhases } from '../../state/selectors';
import { type OpenCase, useApp, useLive } from '../../state/store';
import { useFollower } from '../common/follower';
import { LabelName } from '../common/label-name';
import { DamageKey, DamageMarks } from './damage-marks';
import { timelinePainter } from './paint';
import { followPointer } from './pointer';
import { heightsOf, type Row, rowsOf } from './rows';
import './timeline.css';

/** Repaints at most once a display frame, and only for what the lanes show. */
function keepPainted(canvas: HTMLCanvasElement, current: OpenCase): () => void {
  let request = 0;
  let size = { width: 0, height: 0 };
  let painter: { span: Span; paint: ReturnType<typeof timelinePainter> } | undefined;
  const paint = (): void => {
    cancelAnimationFrame(request);
    request = 0;
    const live = useLive.getState();
    if (painter?.span !== live.span) {
      const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
      pen.reset();
      pen.scale(devicePixelRatio, devicePixelRatio);
      painter = {
        span: live.span,
        paint: timelinePainter(pen, Math.round(size.width), heightsOf(canvas), current, live.span),
      };
    }
    painter.paint(useApp.getState(), live);
  };
  const soon = (): void => {
    request ||= requestAnimationFrame(paint);
  };
  const sizes = new ResizeObserver(([entry]) => {
    size = entry?.contentRect ?? size;
    painter = undefined;
    canvas.width = size.width * devicePixelRatio;
    canvas.height = size.height * devicePixelRatio;
    paint();
  });
  sizes.observe(canvas);
  const listening = new AbortController();
  followPointer(canvas, current, listening.signal);
  const stopApp = useApp.subscribe(soon);
  const stopLive = useLive.subscribe((now, before) => {
    const labelling = now.view !== before.view && Object.keys(useApp.getState().started).length > 0;
    if (
      labelling ||
      now.span !== before.span ||
      now.draft !== before.draft ||
      now.progress.share !== before.progress.share
    )
      soon();
  });
  return () => {
    cancelAnimationFrame(request);
    sizes.disconnect();
    listening.abort();
    stopApp();
    stopLive();
  };
}

const keepInView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

function RowNames(): ReactElement {
  // As text, so that React renders only when the rows differ.
  const rows: Row[] = JSON.parse(useApp((state) => JSON.stringify(rowsOf(state))));
  const chosen = useApp((state) => state.screen === 'annotate' && activeLane(state));
  return (
    <ul className="lane-names">
      {rows.map((row) => (
        <li key={row.id} aria-current={row.id === chosen} ref={row.id === chosen ? keepInView : undefined}>
          <LabelName label={row} />
        </li>
      ))}
    </ul>
  );
}

export function Timeline({ current }: { current: OpenCase }): ReactElement {
  const { table, drawn } = current;
  const phased = useApp((state) => state.phasesShown && showsPhases(state));
  const canvasRef = useCallback((canvas: HTMLCanvasElement) => keepPainted(canvas, current), [current]);
  const trackRef = useFollower<HTMLElement>((track, { view, span }) => {
    const time = timeOf(table, view.frame);
    (track.lastElementChild as HTMLElement).style.translate = `${(100 * (time - span.from)) / (span.to - span.from)}%`;
    track.ariaValueNow = String(view.frame);
    track.ariaValueText = clockTime(time);
  });
  return (
    <div className="timeline">
      <RowNames />
      <div
        className="track"
        ref={trackRef}
        role="slider"
        tabIndex={0}
        aria-label="Timeline"
        aria-valuemin={0}
        aria-valuemax={table.times.length - 1}
        aria-valuenow={0}
      >
        <canvas ref={canvasRef} />
        <DamageMarks table={table} />
        <div className="playhead" />
      </div>
      <p className="legend">
        <span className="key decided">Decided</span>
        <span className="key absent">Decided absent</span>
        <span className="key proposed">Proposed by the model</span>
        <span className="key confidence">Confidence</span>
        {drawn && <span className="key exact">As drawn</span>}
        <span className="key waiting">Not analysed</span>
        <DamageKey />
        {phased && <span className="key unusual">Unusual. The last two rows are distances from the prototypes</span>}
      </p>
    </div>
  );
}
