import { type CSSProperties, type ReactElement, useCallback } from 'react';
import type { Point } from '../../case/reading';
import { pauseAt } from '../../lesson/edits';
import type { Clip } from '../../lesson/lesson';
import { heatBytesOf, paintSight, type Sight } from '../../lesson/paint';
import type { Pen } from '../../privacy/pen';
import { areaOfDrag, moveTo, press, release, zoomTo } from '../../state/teach/pointing';
import { video } from '../../state/teach/projector';
import { sightOfQuestion } from '../../state/teach/showing';
import { clipOf, shownOf, useStage, useTeach } from '../../state/teach/store';
import { pointOf } from '../common/boxes';

const MOST_PIXELS_ACROSS = 1920;

function sightNow(clip: Clip): Sight {
  const { frame, playing, zoom, tool, draft } = useStage.getState();
  const pause = playing ? undefined : pauseAt(clip, frame);
  const marks = [...(pause?.marks ?? []), ...(draft && tool && tool !== 'area' ? [{ kind: tool, points: draft }] : [])];
  const asked = draft && tool === 'area' ? { areas: [areaOfDrag(draft)] } : sightOfQuestion(clip, pause);
  return { frame, zoom, marks, shown: shownOf(useTeach.getState()), ...asked };
}

/** Keeps the overlays and the zoom in step with the video, without React rendering on each frame. */
function followStage(canvas: HTMLCanvasElement): () => void {
  const picture = canvas.parentElement as HTMLElement;
  const pen = canvas.transferControlToOffscreen().getContext('2d') as Pen;
  let heat: { name?: string; bytes?: Uint8Array } = {};
  const paint = (): void => {
    const clip = clipOf(useTeach.getState());
    if (!clip) return;
    if (heat.name !== clip.heat?.file.name) {
      const own: typeof heat = { name: clip.heat?.file.name };
      heat = own;
      void heatBytesOf(clip).then((bytes) => Object.assign(own, { bytes }) && paint());
    }
    const sight = sightNow(clip);
    const { scale, centre } = useStage.getState().zoom;
    Object.assign(video.style, { scale, transformOrigin: `${100 * centre[0]}% ${100 * centre[1]}%` });
    Object.assign(picture.dataset, { frame: sight.frame, shown: sight.shown.join(' '), marks: sight.marks.length });
    pen.reset();
    paintSight(pen, clip, { ...sight, heat: heat.bytes });
  };
  const sizes = new ResizeObserver(() => {
    const density = Math.min(devicePixelRatio, MOST_PIXELS_ACROSS / canvas.clientWidth);
    Object.assign(pen.canvas, { width: canvas.clientWidth * density || 1, height: canvas.clientHeight * density || 1 });
    paint();
  });
  sizes.observe(canvas);
  picture.prepend(video);
  const stops = [useStage.subscribe(paint), useTeach.subscribe(paint), () => sizes.disconnect()];
  return () => {
    for (const stop of stops) stop();
  };
}

const placeOf = ([x, y]: Point): CSSProperties => ({ left: `${100 * x}%`, top: `${100 * y}%` });

function Cursor(): ReactElement | undefined {
  const point = useStage(({ cursor }) => (cursor.byKeys ? cursor.point : undefined));
  return point && <span className="cursor" style={placeOf(point)} />;
}

export function Stage({ clip, pointing }: { clip: Clip; pointing?: boolean }): ReactElement {
  const tool = useStage((state) => state.tool);
  const zoomed = useStage((state) => state.zoom.scale > 1);
  const wheel = useCallback((deltaY: number) => {
    const { zoom } = useStage.getState();
    zoomTo(zoom.scale * 2 ** (-deltaY / 400), zoom.scale > 1 ? zoom.centre : undefined);
  }, []);
  return (
    <div className="lesson-stage">
      <div
        className="lesson-picture"
        role="img"
        aria-label="The clip, with its overlays and drawings"
        style={
          {
            '--aspect': clip.width / clip.height,
            cursor: tool || pointing ? 'crosshair' : zoomed ? 'grab' : undefined,
          } as CSSProperties
        }
        onPointerDown={(event) => {
          if (event.button !== 0 || !event.isPrimary) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          press(pointOf(event));
        }}
        onPointerMove={(event) => event.isPrimary && moveTo(pointOf(event), event.buttons === 1)}
        onLostPointerCapture={(event) => event.isPrimary && release()}
        onWheel={({ deltaY }) => wheel(deltaY)}
      >
        <canvas ref={followStage} />
        {(tool || pointing) && <Cursor />}
      </div>
    </div>
  );
}
