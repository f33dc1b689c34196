import { expose, type Remote, transfer, wrap } from 'comlink';
import type { Interval } from '../case/intervals';
import type { HeatStyle } from '../player/heat';
import { Player, type PlayerEvents } from '../player/player';
import type { Analyst } from '../player/readings';
import { openRecording } from '../video/open';
import { infoOf, type RecordingEvents, type RecordingInfo, type Source } from '../video/recording';
import { snapshot } from '../video/snapshot';

let player: Player | undefined;
let analyst: Analyst | undefined;
let opening: AbortController | undefined;
let canvas: OffscreenCanvas | undefined;

const api = {
  /** If `source` cannot be opened, or is given up, the recording before it stays. */
  async open(source: Source, events: PlayerEvents, news?: RecordingEvents): Promise<RecordingInfo | undefined> {
    api.giveUpOpening();
    opening = new AbortController();
    const { signal } = opening;
    const told = news && { progressed: news.progressed, previewed: news.previewed, damaged: news.damaged };
    const recording = await openRecording(source, { ...told, signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (!recording || signal.aborted) return void recording?.close();
    api.close();
    player = new Player(recording, events);
    return infoOf(recording);
  },

  giveUpOpening: (): void => opening?.abort(),

  close(): void {
    player?.close();
    player = undefined;
    analyst = undefined;
  },

  attach(next: OffscreenCanvas): void {
    canvas = next;
  },

  resize: (width: number): void => canvas && player?.showOn(canvas, width),

  listenTo(port: MessagePort): void {
    const remote = wrap<Analyst>(port);
    analyst = (frame, picture, hurry) => remote(frame, transfer(picture, [picture.pixels]), hurry);
    api.forgetReadings();
  },

  forgetReadings: (): void => analyst && player?.setAnalyst(analyst),

  togglePlaying: (): void => player?.togglePlaying(),
  seek: (frame: number): void => player?.seek(frame),
  step: (frames: number): void => player?.step(frames),
  skip: (seconds: number): void => player?.skip(seconds),
  landed: async (): Promise<number | undefined> => player?.landed(),
  setRate: (rate: number): void => player?.setRate(rate),
  setLoop: (loop: Interval | undefined): void => player?.setLoop(loop),
  setStyle: (style: HeatStyle): void => player?.setStyle(style),

  async describe(source: Source, progressed?: RecordingEvents['progressed']): Promise<RecordingInfo> {
    const recording = await openRecording(source, { progressed });
    recording.close();
    return infoOf(recording);
  },

  snapshot,
};

export type PlayerWorker = Remote<typeof api>;

expose(api);
