import { expose, type Remote, transfer, wrap } from 'comlink';
import { Feed, type Moment } from '../live/feed';
import { mend, type OpenFile, writeAll } from '../live/fragments';
import { Monitor } from '../live/monitor';
import { Recorder } from '../live/recorder';
import type { Signal } from '../live/signal';
import type { HeatStyle } from '../player/heat';
import type { Analyst } from '../player/readings';
import { recordedHandle } from '../storage/recorded';

// Enough for the frame table and the labels of the longest recording.
const RESERVE_BYTES = 32_000_000;

let monitor: Monitor;
let feed: Feed | undefined;

function analystOn(port: MessagePort): Analyst {
  const remote = wrap<Analyst>(port);
  return (frame, picture, hurry) => remote(frame, transfer(picture, [picture.pixels]), hurry);
}

async function withFile(handle: Promise<FileSystemFileHandle>, use: (file: OpenFile) => void): Promise<void> {
  const file = await (await handle).createSyncAccessHandle();
  try {
    use(file);
  } finally {
    file.close();
  }
}

const api = {
  attach(canvas: OffscreenCanvas, failed: (error: unknown) => void): void {
    monitor = new Monitor(canvas, failed);
  },

  setStyle(style: HeatStyle): void {
    monitor.style = style;
  },

  listenTo: (port?: MessagePort): void => monitor.setAnalyst(port && analystOn(port)),

  watch(frames: ReadableStream<VideoFrame>, tell: (moment: Moment) => void): Promise<void> {
    feed = new Feed(frames, monitor);
    return feed.run(tell);
  },

  stop: (): void => feed?.stop(),

  reserve: (id: string): Promise<void> =>
    withFile(recordedHandle(id, 'reserve', true), (file) => writeAll(file, new Uint8Array(RESERVE_BYTES), 0)),

  async record(id: string, signal: Signal, port?: MessagePort): Promise<void> {
    await feed?.record(await Recorder.start(await recordedHandle(id, 'mp4', true), signal), port && analystOn(port));
  },

  mend: (id: string): Promise<void> => withFile(recordedHandle(id, 'mp4'), mend),
};

export type LiveWorker = Remote<typeof api>;

expose(api);
