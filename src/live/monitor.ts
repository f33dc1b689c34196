import { GRID_SPACING } from '../case/grid';
import { HeatPainter, type HeatStyle } from '../player/heat';
import type { View } from '../player/player';
import { type Analyst, Readings } from '../player/readings';
import { drawPicture, type Picture, UPRIGHT } from '../video/picture';
import { slotAt, TICKS_PER_SLOT, tickAt, timeOfTick } from './clock';

/** Seconds. The picture never waits for its map, so a map lags by the time that it took. An older one is not drawn. */
const MAP_LIFE = 0.6;
// More would only make the maps later.
const MOST_UNDER_WAY = 2;
const MOST_WIDTH = 1280;

/** Shows a live source's frames as they come, with the latest maps. */
export class Monitor {
  style: HeatStyle = { colours: [], opacity: 0 };
  private readonly pen: OffscreenCanvasRenderingContext2D;
  private readonly heat = new HeatPainter();
  private readings: Readings | undefined;
  private lastSlot = -1;

  constructor(
    canvas: OffscreenCanvas,
    private readonly failed: (error: unknown) => void,
  ) {
    this.pen = canvas.getContext('2d', { alpha: false }) as OffscreenCanvasRenderingContext2D;
  }

  setAnalyst(analyst?: Analyst): void {
    this.readings?.close();
    this.readings = analyst && new Readings(analyst);
    this.lastSlot = -1;
  }

  /** The caller closes `pixels`. */
  show(pixels: VideoFrame, time: number): View {
    const picture = { pixels, orientation: UPRIGHT };
    this.analyse(picture, time);
    const { canvas } = this.pen;
    const width = Math.min(MOST_WIDTH, pixels.displayWidth);
    const height = Math.round((width * pixels.displayHeight) / pixels.displayWidth);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    drawPicture(this.pen, picture);
    const reading = this.readings?.latest;
    const mapped = reading !== undefined && time - timeOfTick(reading.frame) <= MAP_LIFE;
    if (mapped) this.heat.paint(this.pen, reading, this.style);
    const summary = reading && { ...reading, maps: undefined };
    return { frame: tickAt(time), playing: true, reading: summary, mapped };
  }

  /** The first frame of each 0.2 s is the grid's. Those between are analysed only if there is time to spare. */
  private analyse(picture: Picture, time: number): void {
    const { readings } = this;
    if (!readings || readings.underWay >= MOST_UNDER_WAY) return;
    const isOnGrid = slotAt(time) > this.lastSlot;
    const frame = isOnGrid ? slotAt(time) * TICKS_PER_SLOT : tickAt(time);
    const isQuick = readings.underWay === 0 && readings.cost < (1000 * GRID_SPACING) / TICKS_PER_SLOT;
    if (!(isOnGrid || isQuick) || !readings.lacks(frame, false)) return;
    this.lastSlot = slotAt(time);
    readings
      .request({ frame, picture }, true)
      .catch((error: unknown) => readings === this.readings && this.failed(error));
  }
}
