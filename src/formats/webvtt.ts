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

export const writeWebVtt: Writer = (sheet) => {
  const stamp = (frame: number): string => {
    const milliseconds = Math.round(1000 * timeOf(sheet.table, frame));
    return (
      String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0') + new Date(milliseconds).toISOString().slice(13, 23)
    );
  };
  const cues = flatten(tracksOf(sheet).filter(({ kind }) => kind === 'phase')).map(
    // WebVTT's older readers know no &quot;.
    ({ name, start, end }) => `${stamp(start)} --> ${stamp(end)}\n${escapeMarkup(name).replaceAll('&quot;', '"')}\n`,
  );
  return ['WEBVTT\n', ...cues].join('\n');
};
