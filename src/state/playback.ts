import { transfer } from 'comlink';
import { timeOf } from '../case/frame-table';
import { spanWithin, zoomSpan } from '../case/span';
import type { HeatStyle } from '../player/heat';
import { labelsOf, modelLabels, showsTool } from './selectors';
import { useApp, useLive } from './store';
import { player } from './workers';

export const RATES = [0.25, 0.5, 1, 2, 4, 8, 16];

export function setRate(rate: number): void {
  useApp.setState({ rate });
  void player.setRate(rate);
}

let landing: Promise<void> | undefined;

/** While a seek is under way, what settles when the playhead has got there. */
export const pendingSeek = (): Promise<void> | undefined => landing;

/** Sends the player somewhere. */
export function move(how: 'seek' | 'step' | 'skip', amount: number): void {
  void player[how](amount);
  const own: Promise<void> = player.landed().then((frame) => {
    if (landing !== own) return;
    landing = undefined;
    // The player's own report travels separately, and may be a moment behind.
    const { view } = useLive.getState();
    if (frame !== undefined && frame !== view.frame)
      useLive.setState({ view: { frame, playing: view.playing, mapped: false } });
    followPlayhead();
  });
  landing = own;
}

export const seekToFrame = (frame: number): void => move('seek', frame);

export function playheadTime(): number {
  const { current } = useApp.getState();
  return current ? timeOf(current.table, useLive.getState().view.frame) : 0;
}

export function zoomTimeline(factor: number, pivot = playheadTime()): void {
  const duration = useApp.getState().current?.table.duration ?? 0;
  useLive.setState(({ span }) => ({ span: zoomSpan(span, duration, factor, pivot) }));
}

/** Moves the timeline so that it starts at `from` seconds. */
export function panTimeline(from: number): void {
  const duration = useApp.getState().current?.table.duration ?? 0;
  useLive.setState(({ span }) => ({ span: spanWithin(duration, from, span.to - span.from) }));
}

/** Turns the timeline's page when the playhead has left it. */
export function followPlayhead(): void {
  const { from, to } = useLive.getState().span;
  const time = playheadTime();
  if (time < from || time > to) panTimeline(time - (to - from) * (time < from ? 0.9 : 0.1));
}

/** Sends the heat maps' style now, and whenever it changes. Returns how to stop. */
export function followHeatStyle(send: (style: HeatStyle) => void): () => void {
  let sent = '';
  const restyle = (): void => {
    const state = useApp.getState();
    const colours = modelLabels(state.model?.tools ?? [], labelsOf(state)).map((tool) =>
      showsTool(state, tool) ? tool.colour : null,
    );
    const style = { colours, opacity: state.heatOpacity };
    if (JSON.stringify(style) !== sent) send(style);
    sent = JSON.stringify(style);
  };
  restyle();
  return useApp.subscribe(restyle);
}

/** Hands a canvas to the player, and keeps its size and heat maps in step. Returns how to stop. */
export function showPictureOn(canvas: HTMLCanvasElement): () => void {
  const offscreen = canvas.transferControlToOffscreen();
  void player.attach(transfer(offscreen, [offscreen]));
  const sizes = new ResizeObserver(() => player.resize(canvas.clientWidth * devicePixelRatio));
  sizes.observe(canvas);
  const unsubscribe = followHeatStyle((style) => void player.setStyle(style));
  return () => {
    sizes.disconnect();
    unsubscribe();
  };
}
