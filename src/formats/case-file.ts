import { z } from 'zod';
import { type CaseDocument, labellingOf, laneOf, lanesOf } from '../case/document';
import { type FrameTable, MAX_FRAMES } from '../case/frame-table';
import { ABSENT, runsOf, UNSURE_LANE } from '../case/lanes';
import type { Analysis } from '../case/proposals';
import { MARKERS } from '../case/vocabulary';
import type { Found } from './model';
import { momentsOf } from './moments';
import { documentSchema, type RecordingFacts, recordingSchema } from './schemas';

const FORMAT = 'trocar-case';
const VERSION = 1;
const MAX_SECONDS = 7 * 24 * 3600;

/** A case without its video. */
export interface CaseFile {
  title: string;
  recording: RecordingFacts;
  table: FrameTable;
  document: CaseDocument;
  /** By the fingerprint of the model that made each, the latest last. */
  analyses: (Analysis & { model: string })[];
}

// Otherwise zod goes on to the checks of the whole, with the part that failed still as text.
const ABORT = { abort: true };

const flags = z
  .string()
  .regex(/^[01]*$/, ABORT)
  .transform((text) => new TextEncoder().encode(text).map((digit) => digit & 1));

// zod's own arrays take far longer, and these hold most of a case file.
const numbers = z.custom<number[]>(
  (list) => Array.isArray(list) && list.every(Number.isFinite),
  'it must be a list of numbers',
);

// Every usual rate has a whole number of these in a frame.
const TICKS = 120_000;
const timeAt = (frame: number, ticks: number): number => (frame * ticks) / TICKS;

/** Two numbers where they give back every time exactly, which they do for most recordings. */
function storedTimes({ times }: FrameTable): number[] | { frames: number; ticks: number } {
  const ticks = Math.round((times[1] ?? 0) * TICKS);
  return times.every((time, frame) => time === timeAt(frame, ticks)) ? { frames: times.length, ticks } : [...times];
}

const frameTimes = z
  .union([
    numbers,
    z.object({ frames: z.int().nonnegative(ABORT).max(MAX_FRAMES, ABORT), ticks: z.int().nonnegative(ABORT) }),
  ])
  .transform((given) =>
    Array.isArray(given)
      ? new Float64Array(given)
      : new Float64Array(given.frames).map((_, frame) => timeAt(frame, given.ticks)),
  )
  .refine(({ length }) => length > 0, 'it has no frames');

const schema = z
  .object({
    version: z.literal(VERSION, 'it comes from a newer Trocar'),
    title: z.string(),
    recording: recordingSchema,
    times: frameTimes,
    document: documentSchema,
    analyses: z.array(
      z.object({
        model: z.string(),
        analysed: flags,
        unfamiliar: z.int().nonnegative().default(0),
        tools: z.array(
          z.object({
            name: z.string(),
            present: flags,
            scores: numbers.transform((scores) => new Float32Array(scores)),
          }),
        ),
      }),
    ),
  })
  .refine(
    ({ times }) => times.every((time, frame) => time >= (times[frame - 1] ?? 0)),
    'its frame times are out of order',
  )
  .refine(
    ({ times, recording: { duration } }) => duration >= (times.at(-1) ?? 0) && duration <= MAX_SECONDS,
    'its length does not fit its frames, or is over a week',
  )
  .refine(
    ({ times, document: { lanes, notes, objects, keyFrames, safety } }) =>
      [...Object.values(lanes), notes, objects].every((items) => items.every(({ end }) => end <= times.length)) &&
      [keyFrames, safety].every((items) => items.every(({ frame }) => (frame ?? 0) < times.length)),
    'its labels run past its last frame',
  )
  .refine(
    ({ analyses }) =>
      analyses.every(({ analysed, tools }) =>
        tools.every(({ present, scores }) => present.length === analysed.length && scores.length === analysed.length),
      ),
    'its analysis has lists of different lengths',
  );

export function readCaseFile(json: object): CaseFile | undefined {
  if (!('format' in json) || json.format !== FORMAT) return undefined;
  const { title, recording, times, document, analyses } = schema.parse(json);
  return {
    title,
    recording,
    document,
    analyses,
    table: { times, duration: recording.duration },
  };
}

export function writeCaseFile({ title, recording, table, document, analyses }: CaseFile): string {
  const stored = analyses.map(({ model, analysed, unfamiliar, tools }) => ({
    model,
    unfamiliar,
    analysed: analysed.join(''),
    tools: tools.map(({ name, present, scores }) => ({
      name,
      present: present.join(''),
      scores: Array.from(scores, (score) => Math.round(score * 1e4) / 1e4),
    })),
  }));
  return `${JSON.stringify({ format: FORMAT, version: VERSION, title, recording, document, times: storedTimes(table), analyses: stored })}\n`;
}

/** Each of a case's label sets, to import into another case. */
export function setsIn({ document, table }: CaseFile): Found[] {
  return document.sets.map((set) => {
    const lanes = lanesOf(document, set.id);
    const labelled = document.labels.flatMap((label) =>
      runsOf(lanes, laneOf(label))
        .filter(({ value }) => value === label.id || value === ABSENT)
        .map(({ value, ...run }) => ({ ...run, name: label.name, absent: value === ABSENT })),
    );
    const unsure = runsOf(lanes, UNSURE_LANE).map(({ start, end, origin }) => ({
      start,
      end,
      origin,
      name: MARKERS.unsure,
    }));
    return {
      part: set.name,
      unit: 'frames',
      explicit: true,
      length: table.times.length,
      labels: [...document.labels],
      notes: [...document.notes],
      moments: momentsOf(labellingOf(document, set.id)),
      spans: labelled.concat(unsure.map((run) => ({ ...run, absent: false }))),
    };
  });
}
