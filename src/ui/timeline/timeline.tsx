import { type CSSProperties, type PointerEvent, type ReactElement, useCallback } from 'react';
import { timeOf } from '../../case/frame-table';
import type { Label } from '../../case/vocabulary';
import { panTimeline, seekToTime, zoomTimeline } from '../../state/playback';
import { type OpenCase, useApp, useLive } from '../../state/store';
import { useFollower } from '../common/follower';
import { clockTime } from '../common/format';
import { LANE_HEIGHT, paintTimeline, RULER_HEIGHT } from './paint';
import './timeline.css';

const NO_TOOLS: Label[] = [];

function timeUnder(element: Element, clientX: number): number {
  const { left, width } = element.getBoundingClientRect();
  const { from, to } = useLive.getState().span;
  return from + Math.max(0, Math.min(1, (clientX - left) / width)) * (to - from);
}

function scrub(event: PointerEvent<HTMLElement>): void {
  const track = event.currentTarget;
  if (event.type === 'pointerdown' && event.button === 0) track.setPointerCapture(event.pointerId);
  if (track.hasPointerCapture(event.pointerId)) seekToTime(timeUnder(track, event.clientX));
}

function onWheel(this: HTMLElement, event: WheelEvent): void {
  event.preventDefault();
  const { from, to } = useLive.getState().span;
  const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  if (sideways) panTimeline(from + ((event.deltaX || event.deltaY) / this.clientWidth) * (to - from));
  else zoomTimeline(Math.exp(-event.deltaY / 300), timeUnder(this, event.clientX));
}

function Lanes({ current, tools }: { current: OpenCase; tools: Label[] }): ReactElement {
  const proposals = useApp((state) => state.proposals);
  const ref = useCallback(
    (canvas: HTMLCanvasElement) => {
      const paint = (): void => {
        const { clientWidth, clientHeight } = canvas;
        canvas.width = clientWidth * devicePixelRatio;
        canvas.height = clientHeight * devicePixelRatio;
        const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
        pen.scale(devicePixelRatio, devicePixelRatio);
        paintTimeline(pen, clientWidth, { current, tools, proposals, span: useLive.getState().span });
      };
      const sizes = new ResizeObserver(paint);
      sizes.observe(canvas);
      // React's own wheel listener is passive, and could not stop a pinch from zooming the page.
      canvas.addEventListener('wheel', onWheel, { passive: false });
      const unsubscribe = useLive.subscribe((now, before) => {
        if (now.span !== before.span || now.progress.share !== before.progress.share) paint();
      });
      return () => {
        sizes.disconnect();
        canvas.removeEventListener('wheel', onWheel);
        unsubscribe();
      };
    },
    [current, tools, proposals],
  );
  return <canvas ref={ref} />;
}

export function Timeline({ current }: { current: OpenCase }): ReactElement {
  const tools = useApp((state) => state.model?.tools ?? NO_TOOLS);
  const { table, drawn } = current;
  const trackRef = useFollower<HTMLElement>((track, { view, span }) => {
    const time = timeOf(table, view.frame);
    (track.lastElementChild as HTMLElement).style.translate = `${(100 * (time - span.from)) / (span.to - span.from)}%`;
    track.ariaValueNow = String(view.frame);
    track.ariaValueText = clockTime(time);
  });
  return (
    <div className="timeline" style={{ '--ruler': `${RULER_HEIGHT}px`, '--lane': `${LANE_HEIGHT}px` } as CSSProperties}>
      <ul className="lane-names">
        {tools.map(({ name, title, colour }) => (
          <li key={name} style={{ '--tool': colour } as CSSProperties}>
            <span className="tool-title">{title}</span>
          </li>
        ))}
      </ul>
      <div
        className="track"
        ref={trackRef}
        role="slider"
        tabIndex={0}
        aria-label="Timeline"
        aria-valuemin={0}
        aria-valuemax={table.times.length - 1}
        aria-valuenow={0}
        onPointerDown={scrub}
        onPointerMove={scrub}
      >
        <Lanes current={current} tools={tools} />
        <div className="playhead" />
      </div>
      <p className="legend">
        <span className="key proposed">Proposed by the model</span>
        <span className="key confidence">Confidence</span>
        {drawn && <span className="key exact">As drawn</span>}
        <span className="key waiting">Not analysed yet</span>
      </p>
    </div>
  );
}
