import { frameAt, nearestEdge, timeOf } from '../../case/frame-table';
import type { Interval } from '../../case/intervals';
import { comparisonOf, showDisagreement } from '../../state/comparing';
import { createItem, reshapeItem } from '../../state/editing';
import { panTimeline, seekToFrame, zoomTimeline } from '../../state/playback';
import { frameTotal, itemOn, laneOrder, valueFor } from '../../state/selectors';
import { type Item, type OpenCase, useApp, useLive } from '../../state/store';
import { DISAGREEMENTS_ROW, ROW_HEIGHT, RULER_HEIGHT, rowsOf } from './rows';

const GRIP_PIXELS = 5;
const DRAG_PIXELS = 3;

type Grip = 'start' | 'end' | 'body';

interface Gesture {
  move(time: number): void;
  finish?(dragged: boolean): void;
}

/** Lets the mouse scrub, zoom, select, draw, move and resize on a timeline's canvas. */
export function followPointer(canvas: HTMLElement, { table }: OpenCase, signal: AbortSignal): void {
  const timeAt = (clientX: number): number => {
    const { left, width } = canvas.getBoundingClientRect();
    const { from, to } = useLive.getState().span;
    return from + Math.max(0, Math.min(1, (clientX - left) / width)) * (to - from);
  };
  const rowAt = ({ offsetY }: MouseEvent): string | undefined => {
    const state = useApp.getState();
    return state.screen === 'annotate'
      ? rowsOf(state)[Math.floor((offsetY - RULER_HEIGHT) / ROW_HEIGHT)]?.id
      : undefined;
  };
  const laneAt = (event: MouseEvent): string | undefined =>
    laneOrder(useApp.getState()).find((lane) => lane === rowAt(event));
  const between = (a: number, b: number): Interval => {
    const start = Math.min(table.times.length - 1, nearestEdge(table, Math.min(a, b)));
    return { start, end: Math.max(start + 1, nearestEdge(table, Math.max(a, b))) };
  };

  function hit(lane: string, clientX: number): { item: Item; grip: Grip } | undefined {
    const [before, time, after] = [timeAt(clientX - GRIP_PIXELS), timeAt(clientX), timeAt(clientX + GRIP_PIXELS)];
    const item = [time, before, after]
      .map((near) => itemOn(useApp.getState(), lane, frameAt(table, near)))
      .find(Boolean);
    if (!item) return undefined;
    const [start, end] = [timeOf(table, item.start), timeOf(table, item.end)];
    // A narrow interval keeps its middle for moving.
    const reach = Math.min((after - before) / 2, (end - start) / 3);
    return { item, grip: time < start + reach ? 'start' : time > end - reach ? 'end' : 'body' };
  }

  function reshaping(item: Item, grip: Grip, from: number): Gesture {
    const shape = (time: number): Interval => {
      const shift = nearestEdge(table, time) - nearestEdge(table, from);
      const slide = Math.max(-item.start, Math.min(frameTotal(useApp.getState()) - item.end, shift));
      if (grip === 'body') return { start: item.start + slide, end: item.end + slide };
      const edge = nearestEdge(table, time);
      return grip === 'start'
        ? { start: Math.min(edge, item.end - 1), end: item.end }
        : { start: item.start, end: Math.max(edge, item.start + 1) };
    };
    return drafting(
      (time) => ({ ...item, ...shape(time) }),
      grip,
      (draft) => reshapeItem(item, draft),
      from,
    );
  }

  /** Shows the draft, and the frame at the edge in hand, until the button is let go. A click only moves the playhead. */
  function drafting(draftAt: (time: number) => Item, grip: Grip, commit: (draft: Item) => void, from: number): Gesture {
    return {
      move(time) {
        const draft = draftAt(time);
        useLive.setState({ draft });
        if (!useApp.getState().playing) seekToFrame(grip === 'end' ? draft.end - 1 : draft.start);
      },
      finish(dragged) {
        const { draft } = useLive.getState();
        if (dragged && draft) commit(draft);
        else if (!useApp.getState().playing) seekToFrame(frameAt(table, from));
      },
    };
  }

  function begin(event: PointerEvent): Gesture {
    const state = useApp.getState();
    const [from, lane] = [timeAt(event.clientX), laneAt(event)];
    if (event.shiftKey && state.screen === 'annotate')
      return { move: (time) => useApp.setState({ selection: between(from, time) }) };
    if (lane) {
      const found = hit(lane, event.clientX);
      const value = valueFor(state, lane);
      useApp.setState({ lane, selection: found?.item });
      if (found) return reshaping(found.item, found.grip, from);
      if (value) return drafting((time) => ({ ...between(from, time), lane, value }), 'end', createItem, from);
    }
    const near = between(timeAt(event.clientX - GRIP_PIXELS), timeAt(event.clientX + GRIP_PIXELS));
    const disagreement =
      rowAt(event) === DISAGREEMENTS_ROW &&
      comparisonOf(state)?.open.find(({ start, end }) => start < near.end && end > near.start);
    if (disagreement) showDisagreement(disagreement);
    else seekToFrame(frameAt(table, from));
    return { move: (time) => seekToFrame(frameAt(table, time)) };
  }

  let held: { gesture: Gesture; x: number; dragged: boolean } | undefined;
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void => canvas.addEventListener(type, listener, { signal, passive: false });

  on('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held = { gesture: begin(event), x: event.clientX, dragged: false };
  });
  on('pointermove', (event) => {
    if (held) {
      held.dragged ||= Math.abs(event.clientX - held.x) >= DRAG_PIXELS;
      if (held.dragged) held.gesture.move(timeAt(event.clientX));
      return;
    }
    const lane = laneAt(event);
    const grip = lane && hit(lane, event.clientX)?.grip;
    canvas.style.cursor = !lane ? '' : !grip ? 'crosshair' : grip === 'body' ? 'grab' : 'ew-resize';
  });
  on('pointerup', () => held?.gesture.finish?.(held.dragged));
  on('lostpointercapture', () => {
    held = undefined;
    useLive.setState({ draft: undefined });
  });
  on('wheel', (event) => {
    event.preventDefault();
    const { from, to } = useLive.getState().span;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (sideways) panTimeline(from + ((event.deltaX || event.deltaY) / canvas.clientWidth) * (to - from));
    else zoomTimeline(Math.exp(-event.deltaY / 300), timeAt(event.clientX));
  });
}
