import { z } from 'zod';
import { at } from '../case/arrays';
import { columnsOf } from './interval-table';
import { byPart, type Found, type FoundSpan, labelsNamedIn, type Reader } from './model';
import { bodyOf, columnOf, findTable, secondsIn } from './table';

interface Event {
  time: number;
  subject: string;
  name: string;
  isPoint: boolean;
}

/** A state's events alternate between its start and its stop. */
function pairEvents(part: string, events: Event[]): Found {
  const spans: FoundSpan[] = [];
  const running = new Map<string, FoundSpan>();
  for (const { time, subject, name, isPoint } of events.toSorted((a, b) => a.time - b.time)) {
    const key = `${subject}\n${name}`;
    const started = running.get(key);
    running.delete(key);
    if (started) started.end = time;
    else spans.push({ name, start: time, end: time });
    if (!started && !isPoint) running.set(key, at(spans, spans.length - 1));
  }
  const remarks = [...running.values()].map(
    ({ name, start }) => `"${name}" starts at ${start} s and never stops, so it was taken as one frame.`,
  );
  return { part, unit: 'seconds', spans, labels: labelsNamedIn(spans), remarks };
}

const STATUS = ['status', 'behaviortype'];

/** The tabular export: a row an event. */
export const readBorisEvents: Reader<string> = (text) => {
  const table = findTable(text, (row) => [['time'], ['behavior'], STATUS].every((names) => columnOf(row, names) >= 0));
  if (!table) return undefined;
  const header = at(table.rows, 0);
  const { label, part } = columnsOf(header);
  const [time, subject, status] = [columnOf(header, ['time']), columnOf(header, ['subject']), columnOf(header, STATUS)];
  return byPart(bodyOf(table), ({ cells }) => cells[part] ?? '').map(([name, rows]) =>
    pairEvents(
      name,
      rows.map((row) => ({
        time: secondsIn(row, time, table),
        subject: row.cells[subject] ?? '',
        name: row.cells[label] ?? '',
        isPoint: /point/i.test(row.cells[status] ?? ''),
      })),
    ),
  );
};

const projectSchema = z.object({
  behaviors_conf: z.record(z.string(), z.object({ code: z.string(), type: z.string() })),
  observations: z.record(
    z.string(),
    z.object({ events: z.array(z.tuple([z.number(), z.string(), z.string()], z.unknown())) }),
  ),
});

export const readBorisProject: Reader<object> = (json) => {
  if (!('behaviors_conf' in json)) return undefined;
  const { behaviors_conf: behaviours, observations } = projectSchema.parse(json);
  const points = new Set(Object.values(behaviours).flatMap(({ code, type }) => (/point/i.test(type) ? code : [])));
  return Object.entries(observations).map(([part, { events }]) =>
    pairEvents(
      part,
      events.map(([time, subject, name]) => ({ time, subject, name, isPoint: points.has(name) })),
    ),
  );
};
