import { z } from 'zod';
import { CHOLECYSTECTOMY_PHASES, CHOLECYSTECTOMY_TOOLS, nameKey } from '../case/vocabulary';
import type { Found, FoundSpan, Reader } from './model';

const [INSTRUMENT, TARGET, PHASE] = [1, 8, 14];
const BAG = { name: 'SpecimenBag', target: 13 };

const names = z.record(z.string(), z.string()).optional();
const schema = z.object({
  annotations: z.record(z.string().regex(/^\d+$/), z.array(z.array(z.number()).length(15))),
  categories: z.object({ instrument: names, target: names, phase: names }).optional(),
});

/** Tools and phases, a row a second. The bag is there only as a target, so nothing says when it is absent. */
export const readCholecT50: Reader<object> = (json) => {
  if (!('annotations' in json) || Array.isArray(json.annotations) || typeof json.annotations !== 'object')
    return undefined;
  const { annotations, categories } = schema.parse(json);
  const tools = Object.entries(categories?.instrument ?? CHOLECYSTECTOMY_TOOLS.filter((name) => name !== BAG.name));
  const phases = new Map(Object.entries(categories?.phase ?? CHOLECYSTECTOMY_PHASES));
  const bag = categories?.target
    ? Object.entries(categories.target).find(([, name]) => nameKey(name) === nameKey(BAG.name))?.[0]
    : BAG.target;

  const spans: FoundSpan[] = [];
  const open = new Map<string, FoundSpan>();
  const add = (start: number, name: string, absent: boolean): void => {
    const last = open.get(name);
    if (last?.end === start && last.absent === absent) last.end++;
    else open.set(name, spans[spans.push({ name, absent, start, end: start + 1 }) - 1] as FoundSpan);
  };
  const seconds = Object.entries(annotations).map(([second, rows]) => ({ second: Number(second), rows }));
  for (const { second, rows } of seconds.sort((a, b) => a.second - b.second)) {
    const stranger = rows.find(
      (row) => row[INSTRUMENT] !== -1 && !tools.some(([id]) => Number(id) === row[INSTRUMENT]),
    );
    if (stranger)
      throw new Error(`Second ${second} has instrument ${stranger[INSTRUMENT]}, which its categories do not name.`);
    for (const [id, name] of tools) add(second, name, !rows.some((row) => row[INSTRUMENT] === Number(id)));
    if (rows.some((row) => row[TARGET] === Number(bag))) add(second, BAG.name, false);
    const phase = phases.get(`${rows[0]?.[PHASE]}`);
    if (phase) add(second, phase, false);
  }
  const labels: Found['labels'] = [
    ...[...tools.map(([, name]) => name), BAG.name].map((name) => ({ name, kind: 'tool' as const })),
    ...[...phases.values()].map((name) => ({ name, kind: 'phase' as const })),
  ];
  const remarks = [
    'Its verbs, targets and boxes were passed over. The specimen bag is marked only where a tool acts on it.',
  ];
  return [{ unit: 'seconds', labels, spans, explicit: true, remarks }];
};
