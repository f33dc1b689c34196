import { decodeHTML } from 'entities';
import { timeOf } from '../case/frame-table';
import { type FoundSpan, labelsNamedIn, type Reader, type Writer } from './model';
import { flatten, tracksOf } from './sheet';
import { clockSeconds, faultAt } from './table';
import { escapeMarkup } from './xml';

const TIMING = /^\s*((?:\d+:)?\d\d?:\d\d(?:[.,]\d+)?)\s*-->\s*((?:\d+:)?\d\d?:\d\d(?:[.,]\d+)?)(?:\s|$)/;

const secondsOf = (time: string): number => clockSeconds(time.replace(',', '.'));

/** A cue is a phase, named by its text. */
export const readWebVtt: Reader<string> = (text) => {
  if (!/^\s*WEBVTT/i.test(text)) return undefined;
  const cues: FoundSpan[] = [];
  let cue: FoundSpan | undefined;
  text.split('\n').forEach((line, index) => {
    if (line.includes('-->')) {
      const [, start, end] = TIMING.exec(line) ?? [];
      if (!start || !end) throw faultAt(index + 1, `"${line}" is not a cue's timing.`);
      cue = { name: '', start: secondsOf(start), end: secondsOf(end) };
      cues.push(cue);
    } else if (line.trim() === '') cue = cue?.name ? undefined : cue;
    else if (cue) cue.name += ` ${line}`;
  });
  const spans = cues
    .map((each) => ({ ...each, name: decodeHTML(each.name.replace(/<[^<>]*>/g, '')).trim() }))
    .filter(({ name }) => name);
  return [{ unit: 'seconds', spans, labels: labelsNamedIn(spans).map((label) => ({ ...label, kind: 'phase' })) }];
};

function stamp(seconds: number): string {
  const milliseconds = Math.round(1000 * seconds);
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0');
  return hours + new Date(milliseconds).toISOString().slice(13, 23);
}

/** Times are in seconds. */
export function webVttOf(cues: readonly { name: string; from: number; to: number }[]): string {
  const blocks = cues.map(
    // WebVTT's older readers know no &quot;.
    ({ name, from, to }) => `${stamp(from)} --> ${stamp(to)}\n${escapeMarkup(name).replaceAll('&quot;', '"')}\n`,
  );
  return ['WEBVTT\n', ...blocks].join('\n');
}

export const writeWebVtt: Writer = (sheet) =>
  webVttOf(
    flatten(tracksOf(sheet).filter(({ kind }) => kind === 'phase')).map(({ name, start, end }) => ({
      name,
      from: timeOf(sheet.table, start),
      to: timeOf(sheet.table, end),
    })),
  );
