/** A lesson as a plain MP4. It runs in the privacy worker. */
import { AudioSample, StreamTarget } from 'mediabunny';
import { grouped } from '../case/arrays';
import { timeOf } from '../case/frame-table';
import type { Span } from '../case/span';
import { writeVideo } from '../privacy/clip';
import { type Pen, penFor } from '../privacy/pen';
import { addSamples, PLAIN_SOUND, samplesOf } from '../privacy/sound';
import { openRecording } from '../video/open';
import { drawPicture } from '../video/picture';
import { pauseAt } from './edits';
import { type Take, takesOf } from './film-plan';
import { type Clip, type Lesson, tableOf } from './lesson';
import { heatBytesOf, paintSight } from './paint';

// Players seek badly among frames that last for seconds.
const LONGEST_SHOT = 0.25;
const CAPTION_SHARE = 0.1;

function write(pen: Pen, text: string, middle: number, size: number): void {
  const { width } = pen.canvas;
  pen.font = `600 ${size}px sans-serif`;
  const fitted = size * Math.min(1, (0.94 * width) / pen.measureText(text).width);
  Object.assign(pen, { font: `600 ${fitted}px sans-serif`, fillStyle: '#fff', textAlign: 'center' });
  pen.textBaseline = 'middle';
  pen.fillText(text, width / 2, middle);
}

function* evenly({ from, to }: Span): Generator<Span> {
  const count = Math.ceil((to - from) / LONGEST_SHOT);
  const edge = (shot: number): number => from + ((to - from) * shot) / count;
  for (let shot = 0; shot < count; shot++) yield { from: edge(shot), to: edge(shot + 1) };
}

async function* shotsOfClip(pen: Pen, clip: Clip, takes: readonly Take[]): AsyncGenerator<Span> {
  const { width, height } = pen.canvas;
  const room = height * (1 - CAPTION_SHARE);
  const scale = Math.min(width / clip.width, room / clip.height);
  const picture = penFor(Math.ceil(scale * clip.width), Math.ceil(scale * clip.height));
  const [table, heat] = [tableOf(clip), await heatBytesOf(clip)];
  const recording = await openRecording({ kind: 'videos', files: [clip.video] });
  const reader = recording.reader();
  try {
    for (const { step, from, to, caption, answered } of takes) {
      const { frame: first, until, shown, asked } = step;
      const when = (frame: number): number => from + timeOf(table, frame) - timeOf(table, first);
      for (let frame = first; frame < (until ?? first + 1); frame++) {
        const read = await reader.read(frame);
        drawPicture(picture, read);
        read.pixels.close();
        const marks = (until === undefined && pauseAt(clip, frame)?.marks) || [];
        paintSight(picture, clip, { frame, shown, marks, heat, areas: answered ? asked?.areas : [] });
        pen.reset();
        pen.drawImage(picture.canvas, (width - picture.canvas.width) >> 1, (room - picture.canvas.height) >> 1);
        write(pen, caption, (height + room) / 2, height / 22);
        yield* evenly(until === undefined ? { from, to } : { from: when(frame), to: when(frame + 1) });
      }
    }
  } finally {
    reader.close();
    recording.close();
  }
}

async function* shotsOf(
  pen: Pen,
  takes: readonly Take[],
  progressed: (share: number) => unknown,
): AsyncGenerator<Span> {
  const length = takes.at(-1)?.to ?? 0;
  for (const [clip, own] of grouped(takes, ({ step }) => step.clip)) {
    const [title] = own as [Take];
    if (!clip) write(pen, title.caption, pen.canvas.height / 2, pen.canvas.height / 11);
    for await (const shot of clip ? shotsOfClip(pen, clip, own) : evenly(title)) {
      yield shot;
      await progressed(shot.to / length);
    }
  }
}

async function* narrationIn(takes: readonly Take[]): AsyncGenerator<AudioSample, void> {
  // The encoder fills gaps with silence, but not one at the start.
  yield new AudioSample({ ...PLAIN_SOUND, format: 'f32', timestamp: 0, data: new Float32Array(1920) });
  for (const { step, from, to, heardFrom } of takes)
    if (step.clip?.narration && heardFrom !== undefined)
      yield* samplesOf(step.clip.narration.file, heardFrom, heardFrom + to - from, from);
}

export async function writeFilm(
  lesson: Lesson,
  file: FileSystemFileHandle,
  progressed: (share: number) => unknown,
): Promise<void> {
  const pen = lesson.clips.some(({ height }) => height > 720) ? penFor(1920, 1080) : penFor(1280, 720);
  const takes = takesOf(lesson);
  await writeVideo(
    pen,
    shotsOf(pen, takes, progressed),
    new StreamTarget(await file.createWritable(), { chunked: true }),
    'high',
    lesson.clips.some(({ narration }) => narration) ? (output) => addSamples(output, narrationIn(takes)) : undefined,
  );
}
