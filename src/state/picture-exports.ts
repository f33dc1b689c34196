/** Exporting pictures. Each export is first a draft with a strip, and only a draft can be written. */
import { proxy, transfer } from 'comlink';
import PQueue from 'p-queue';
import { at } from '../case/arrays';
import { framesIn, type Interval, itemAt, oneFrame } from '../case/intervals';
import { IMAGE_FOLDER, imageName, labelledFrames } from '../formats/image-folder';
import { ZipWriter } from '../formats/zip';
import type { Safeguards } from '../privacy/concealment';
import type { ImageKind, Look } from '../privacy/pictures';
import { STRIP_WIDTH, stripOf, warningsOf } from '../privacy/strip';
import type { Progress } from '../storage/backup';
import { throughOutbox } from '../storage/outbox';
import { finishStarted } from './editing';
import { download, sheetOf, stemOf } from './exporting';
import { runJob } from './notices';
import { concealmentIn, privacyWorker, screenFor } from './screening';
import { frameTotal, labelsOf, modelLabels, sceneSourceOf } from './selectors';
import { type AppState, type OpenCase, type PictureTarget, playhead, useApp } from './store';
import { analyser, player } from './workers';

export interface PictureChoices extends Safeguards {
  target: PictureTarget;
  /** Of a clip; a still is its first frame. */
  span: Interval;
  includeProposals: boolean;
  names: boolean;
  heat: boolean;
  sound: boolean;
}

export interface Draft {
  choices: PictureChoices;
  frames: number[];
  look: Look;
  /** The image folder's table of labels. */
  csv?: string;
  strip: { frame: number; image: Blob }[];
  /** How many of its frames are. */
  blurred: number;
  warnings: string[];
}

const PREVIEW_WIDTH = 1280;

const app = useApp.getState;
// One at a time, or dragging the slider would start a decoder for each step.
const previews = new PQueue({ concurrency: 1 });

export function showPictureExport(target: PictureTarget, includeProposals = false): void {
  finishStarted();
  if (app().playing) void player.togglePlaying();
  useApp.setState({ dialog: { kind: 'pictures', target, includeProposals } });
}

/** The frame on screen for a still, and for a clip the selection or else the whole case. */
export function firstSpan(state: AppState, target: PictureTarget): Interval {
  const { start, end } =
    target === 'still' ? oneFrame(playhead()) : (state.selection ?? { start: 0, end: frameTotal(state) });
  return { start, end };
}

/** A way to the analysis, if the look has heat maps. */
async function mapsFor({ overlays }: Look): Promise<MessagePort | undefined> {
  if (!overlays?.heat) return undefined;
  const { port1, port2 } = new MessageChannel();
  await analyser.answerOn(transfer(port1, [port1]));
  return transfer(port2, [port2]);
}

async function imagesOf(
  frames: number[],
  look: Look,
  kind: ImageKind,
  { signal, progressed }: Progress,
  take: (frame: number, image: Blob) => unknown,
): Promise<void> {
  signal.throwIfAborted();
  let done = 0;
  const taken = async (frame: number, image: Blob): Promise<void> => {
    signal.throwIfAborted();
    progressed(++done / frames.length);
    await take(frame, image);
  };
  await privacyWorker.images(frames, look, kind, proxy(taken), await mapsFor(look));
}

async function imageOf(frame: number, look: Look, kind: ImageKind, progress: Progress): Promise<Blob> {
  const images: Blob[] = [];
  await imagesOf([frame], look, kind, progress, (_, image) => images.push(image));
  return at(images, 0);
}

export const previewOf = (frame: number, look: Look, signal: AbortSignal): Promise<Blob> =>
  previews.add(() =>
    imageOf(frame, look, { type: 'image/jpeg', width: PREVIEW_WIDTH }, { signal, progressed: () => {} }),
  );

/** Screens the frames if need be, settles what is hidden in them, and makes their strip. */
export async function draftOf(
  current: OpenCase,
  choices: PictureChoices,
  progressOf: (step: string) => Progress,
): Promise<Draft> {
  const { target, span, includeProposals, names, heat } = choices;
  const { frames, csv } =
    target === 'images'
      ? labelledFrames(sheetOf(app(), current, includeProposals))
      : { frames: framesIn(span), csv: undefined };
  const screening = await screenFor(frames, progressOf('Looking for views outside the body'));
  const state = app();
  const maps = { tools: modelLabels(state.model?.tools ?? [], labelsOf(state)), opacity: state.heatOpacity };
  const look = {
    concealment: concealmentIn(state, screening, choices),
    overlays: names || heat ? { scenes: sceneSourceOf(state), names, heat: heat ? maps : undefined } : undefined,
  };
  const strip: Draft['strip'] = [];
  await imagesOf(
    stripOf(frames, screening, look.concealment),
    look,
    { type: 'image/jpeg', width: STRIP_WIDTH },
    progressOf('Making the strip'),
    (frame, image) => strip.push({ frame, image }),
  );
  const warnings = warningsOf(frames, look.concealment, choices);
  if (choices.sound) warnings.push('Nothing checks the sound. Listen for names before you share the clip.');
  if (names && state.proposals && state.proposals.share < 1)
    warnings.push('The analysis is not finished, so tools that are neither labelled nor analysed go unnamed.');
  const blurred = frames.filter((frame) => itemAt(look.concealment.blurred, frame)).length;
  return { choices, frames, look, csv, strip, blurred, warnings };
}

async function clipOf({ source }: OpenCase, { choices, look }: Draft, { signal, progressed }: Progress): Promise<File> {
  const sound = choices.sound && source.kind === 'videos' ? source.files : undefined;
  const told = (share: number): void => {
    signal.throwIfAborted();
    progressed(share);
  };
  return throughOutbox(async (file) =>
    privacyWorker.clip({ span: choices.span, look, sound }, file, proxy(told), await mapsFor(look)),
  ).catch((cause: Error) => {
    throw cause.name === 'QuotaExceededError'
      ? new Error('The browser has no room for a clip this long. Free some disk space, or export a shorter one.', {
          cause,
        })
      : cause;
  });
}

async function folderOf({ frames, look, csv = '' }: Draft, progress: Progress): Promise<Blob> {
  const zip = new ZipWriter();
  zip.addText('labels.csv', csv);
  await imagesOf(frames, look, { type: 'image/jpeg' }, progress, async (frame, image) =>
    zip.addBytes(imageName(frame), new Uint8Array(await image.arrayBuffer())),
  );
  return zip.finish();
}

/** Writes a draft whose strip a person has confirmed, exactly as it was when they saw it. */
export function writeConfirmed(current: OpenCase, draft: Draft): Promise<void> {
  return runJob('Exporting', async ({ signal, progressed }) => {
    const progress = {
      signal,
      progressed(share: number): void {
        if (app().current?.visit !== current.visit) throw new Error('The case was closed, so its export has stopped.');
        progressed(share);
      },
    };
    const { target, span } = draft.choices;
    const [suffix, file] =
      target === 'images'
        ? [IMAGE_FOLDER.suffix, await folderOf(draft, progress)]
        : target === 'still'
          ? [`-${imageName(span.start, 'png')}`, await imageOf(span.start, draft.look, { type: 'image/png' }, progress)]
          : [`-${span.start}-${span.end - 1}.mp4`, await clipOf(current, draft, progress)];
    signal.throwIfAborted();
    download(stemOf(current.title) + suffix, file);
  });
}
