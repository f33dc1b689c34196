/** Making a clip's own de-identified pictures. It runs in the privacy worker. */
import { BufferTarget } from 'mediabunny';
import type { Mask } from '../case/document';
import { timeOf } from '../case/frame-table';
import { framesIn, type Interval, union } from '../case/intervals';
import type { Run } from '../case/lanes';
import { shotsOf, writeVideo } from '../privacy/clip';
import { type Concealment, concealmentOf } from '../privacy/concealment';
import { penFor } from '../privacy/pen';
import { writeImages } from '../privacy/pictures';
import { screenBlock } from '../privacy/screen-block';
import { blocksLacking, framesOfBlock, newScreening, type Screening, withBlock } from '../privacy/screening';
import { rimlessCount, STRIP_WIDTH, stripOf } from '../privacy/strip';
import { withRecording } from '../privacy/with-recording';
import type { Recording, Source } from '../video/recording';
import { mediumOf } from './file';
import { cutTo, movedInto } from './labels';
import { type Footage, LIMITS } from './lesson';

type Progressed = (share: number) => unknown;

/** What a case says must be hidden, and as much of its screening as is done. */
export interface CaseSecrets {
  blocks?: Screening['blocks'];
  outside: readonly Run[];
  masks: readonly Mask[];
}

const SCREENING_SHARE = 0.25;

async function encoded(
  recording: Recording,
  span: Interval,
  concealment: Concealment,
  progressed: Progressed,
): Promise<Omit<Footage, 'strip' | 'rimless'>> {
  const { table } = recording;
  const scale = Math.min(1, LIMITS.side / Math.max(recording.width, recording.height));
  const evenly = (side: number): number => Math.max(2, Math.floor(side * scale) & ~1);
  const [width, height] = [evenly(recording.width), evenly(recording.height)];
  const [pen, target] = [penFor(width, height), new BufferTarget()];
  // A small picture is enlarged for a room, and its faults with it.
  const quality = height > 720 ? 'high' : 'very-high';
  await writeVideo(pen, shotsOf(pen, recording, span, { concealment }, progressed), target, quality);
  const posters: Blob[] = [];
  const middle = (span.start + span.end - 1) >> 1;
  await writeImages(recording, [middle], { concealment }, { type: 'image/jpeg', width: STRIP_WIDTH }, (_, image) =>
    posters.push(image),
  );
  const since = (frame: number): number => Number((timeOf(table, frame) - timeOf(table, span.start)).toFixed(6));
  return {
    video: await mediumOf(target.buffer as ArrayBuffer, 'mp4'),
    poster: await mediumOf(new Blob(posters), 'jpg'),
    width,
    height,
    edges: [...framesIn(span), span.end].map(since),
    blurred: cutTo(concealment.blurred, span),
  };
}

/** From a case's recording, which it opens for itself, so that the case can be closed meanwhile. */
export function cutFootage(
  source: Source,
  span: Interval,
  { blocks, outside, masks }: CaseSecrets,
  progressed: Progressed,
): Promise<Footage> {
  return withRecording(source, async (recording) => {
    const frames = framesIn(span);
    let screening = { ...newScreening(recording.table), ...(blocks && { blocks }) };
    const lacking = blocksLacking(screening, frames);
    const reader = recording.reader((frame) => screening.grid.has(frame));
    try {
      for (const [done, index] of lacking.entries()) {
        await progressed((SCREENING_SHARE * done) / lacking.length);
        screening = withBlock(screening, index, await screenBlock(reader, recording, framesOfBlock(screening, index)));
      }
    } finally {
      reader.close();
    }
    const concealment = concealmentOf(screening, outside, masks);
    const spent = lacking.length > 0 ? SCREENING_SHARE : 0;
    return {
      ...(await encoded(recording, span, concealment, (share) => progressed(spent + (1 - spent) * share))),
      strip: stripOf(frames, screening, concealment).map((frame) => frame - span.start),
      rimless: rimlessCount(frames, concealment) > 0,
    };
  });
}

/** From a clip's own video: a part of it, or with more hidden. `more` counts from the clip's first frame. */
export function recutFootage(
  { video, blurred, strip, rimless }: Footage,
  span: Interval,
  more: Pick<Concealment, 'blurred' | 'masks'>,
  progressed: Progressed,
): Promise<Footage> {
  return withRecording({ kind: 'videos', files: [video] }, async (recording) => {
    const kept = movedInto(
      strip.map((frame) => ({ frame })),
      span,
    ).map(({ frame }) => frame);
    return {
      ...(await encoded(recording, span, { ...more, fields: [] }, progressed)),
      blurred: cutTo(union([...blurred, ...more.blurred]), span),
      strip: [...new Set([0, ...kept, span.end - span.start - 1])],
      rimless,
    };
  });
}

/** The pictures of a clip's strip, from the very video that would leave. */
export function stripImages({ video, strip }: Footage): Promise<Blob[]> {
  return withRecording({ kind: 'videos', files: [video] }, async (recording) => {
    const images: Blob[] = [];
    const look = { concealment: { blurred: [], fields: [], masks: [] } };
    await writeImages(recording, strip, look, { type: 'image/jpeg', width: 2 * STRIP_WIDTH }, (_, image) =>
      images.push(image),
    );
    return images;
  });
}
