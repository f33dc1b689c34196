import { expose, type Remote, transfer, wrap } from 'comlink';
import { Monitor } from '../live/monitor';
import type { HeatStyle } from '../player/heat';
import type { View } from '../player/player';
import type { Analyst } from '../player/readings';

let monitor: Monitor;

const api = {
  attach(canvas: OffscreenCanvas, failed: (error: unknown) => void): void {
    monitor = new Monitor(canvas, failed);
  },

  setStyle(style: HeatStyle): void {
    monitor.style = style;
  },

  listenTo(port?: MessagePort): void {
    const remote = port && wrap<Analyst>(port);
    monitor.setAnalyst(
      remote && ((frame, picture, hurry) => remote(frame, transfer(picture, [picture.pixels]), hurry)),
    );
  },

  show(pixels: VideoFrame, time: number): View {
    try {
      return monitor.show(pixels, time);
    } finally {
      pixels.close();
    }
  },
};

export type MonitorWorker = Remote<typeof api>;

expose(api);
