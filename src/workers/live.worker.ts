import { expose, type Remote, transfer, wrap } from 'comlink';
import { Feed, type Moment } from '../live/feed';
import { mend, type OpenFile, writeAll } from '../live/fragments';
import { Recorder } from '../live/recorder';
import type { Signal } from '../live/signal';
import { recordedHandle } from '../storage/recorded';
import type { MonitorWorker } from './monitor.worker';

// Enough for the frame table and the labels of the longest recording.
const RESERVE_BYTES = 32_000_000;

let monitor: MonitorWorker;
let feed: Feed | undefined;

async function withFile(handle: Promise<FileSystemFileHandle>, use: (file: OpenFile) => void): Promise<void> {
  const file = await (await handle).createSyncAccessHandle();
  try {
    use(file);
  } finally {
    file.close();
  }
}

const api = {
  showOn(port: MessagePort): void {
    monitor = wrap(port);
  },

  watch(frames: ReadableStream<VideoFrame>, tell: (moment: Moment) => void): Promise<void> {
    feed = new Feed(frames, (pixels, time) => monitor.show(transfer(pixels, [pixels]), time), tell);
    return feed.run();
  },

  stop: (): void => feed?.stop(),

  reserve: (id: string): Promise<void> =>
    withFile(recordedHandle(id, 'reserve', true), (file) => writeAll(file, new Uint8Array(RESERVE_BYTES), 0)),

  async record(id: string, signal: Signal, port?: MessagePort): Promise<void> {
    const recorder = await Recorder.start(await recordedHandle(id, 'mp4', true), signal);
    await feed?.record(recorder, () => void monitor.listenTo(port && transfer(port, [port])));
  },

  mend: (id: string): Promise<void> => withFile(recordedHandle(id, 'mp4'), mend),
};

export type LiveWorker = Remote<typeof api>;

expose(api);
