import { expose, type Remote, transfer, wrap } from 'comlink';
import PQueue from 'p-queue';
import { Grid } from '../case/grid';
import { writeFilm } from '../lesson/film';
import { cutFootage, recutFootage, stripImages } from '../lesson/footage';
import { narrationOf } from '../lesson/narration';
import type { Analyst } from '../player/readings';
import { type Clip, writeClip } from '../privacy/clip';
import { type ImageKind, type Look, writeImages } from '../privacy/pictures';
import { screenBlock } from '../privacy/screen-block';
import type { Block } from '../privacy/screening';
import { openRecording } from '../video/open';
import type { FrameReader, Recording, Source } from '../video/recording';

let source: Source | undefined;
let opening: Promise<Recording> | undefined;
let screener: FrameReader | undefined;
const screenings = new PQueue({ concurrency: 1 });

function recording(): Promise<Recording> {
  if (!source) throw new Error('The recording was closed.');
  opening ??= openRecording(source);
  return opening;
}

/** Runs `work` with the analyst at the other end of `port`, if there is one. */
async function withAnalyst(port: MessagePort | undefined, work: (analyst?: Analyst) => Promise<void>): Promise<void> {
  const remote = port && wrap<Analyst>(port);
  await work(remote && ((frame, picture, hurry) => remote(frame, transfer(picture, [picture.pixels]), hurry))).finally(
    () => port?.close(),
  );
}

const api = {
  /** It is opened when it is first needed. The recording before it closes once the block in hand is screened. */
  use: (next: Source | undefined): Promise<void> =>
    screenings.add(async () => {
      const [before, reader] = [opening, screener];
      [source, opening, screener] = [next, undefined, undefined];
      reader?.close();
      (await before?.catch(() => undefined))?.close();
    }),

  screen: (frames: number[]): Promise<Block> =>
    screenings.add(async () => {
      const opened = await recording();
      if (!screener) {
        const grid = new Grid(opened.table);
        screener = opened.reader((frame) => grid.has(frame));
      }
      return screenBlock(screener, opened, frames);
    }),

  images: (
    frames: number[],
    look: Look,
    kind: ImageKind,
    take: (frame: number, image: Blob) => unknown,
    maps?: MessagePort,
  ): Promise<void> =>
    withAnalyst(maps, async (analyst) => writeImages(await recording(), frames, look, kind, take, analyst)),

  clip: (
    clip: Clip,
    target: FileSystemFileHandle,
    progressed: (share: number) => unknown,
    maps?: MessagePort,
  ): Promise<void> =>
    withAnalyst(maps, async (analyst) => writeClip(await recording(), clip, target, progressed, analyst)),

  // For lessons. These open what they need, whichever case is open.
  cutFootage,
  recutFootage,
  stripImages,
  narrationOf,
  writeFilm,
};

export type PrivacyWorker = Remote<typeof api>;

expose(api);
