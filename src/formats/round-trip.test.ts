import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FIRST_SET, lanesOf, newDocument, reviewedSpans } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { itemAt, union } from '../case/intervals';
import { GRAPH_LANE, runsOf, UNSURE_LANE } from '../case/lanes';
import { NO_GRAPH } from '../case/scene-graph';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { readCaseFile, writeCaseFile } from './case-file';
import { checkFrameTimes, importLabels } from './import';
import { readLabelFile } from './read';
import { intervalsOf } from './sheet';
import { FORMATS } from './write';

fc.configureGlobal({ seed: 1, numRuns: 40 });

const variable = Float64Array.from({ length: FRAMES + 1 }, (_, frame) => frame / 30 + Math.floor(frame / 7) * 0.113);
const TABLES = {
  '25': steadyTable(FRAMES, 25),
  '29.97': steadyTable(FRAMES, 30000 / 1001),
  variable: { times: variable.slice(0, -1), duration: variable.at(-1) },
};

const sheetOf = (document, table) => ({
  table,
  width: 854,
  height: 480,
  ...document,
  lanes: lanesOf(document, FIRST_SET),
  graph: NO_GRAPH,
});

async function readBack(text, table, labels) {
  const [found] = (await readLabelFile(new Blob([text]), 'labels')).parts;
  checkFrameTimes(found, table);
  return sheetOf(
    importLabels(newDocument(labels), [found], { set: FIRST_SET, table, silenceIsAbsence: true }).document,
    table,
  );
}

/** What of a sheet a format holds. */
function held(sheet, name) {
  const { holds, unreviewed } = FORMATS[name];
  const seen = (spans) =>
    name.startsWith('cholec80') ? [...Array(FRAMES / 25).keys()].filter((row) => itemAt(spans, 25 * row)) : spans;
  const reviewed = reviewedSpans(sheet.labels, sheet.lanes);
  const labels = sheet.labels
    .filter(({ kind }) => holds.includes(`${kind}s`))
    .map((label) => {
      const spans = seen(intervalsOf(sheet, label));
      return [
        `${label.kind} ${label.name}`,
        name === 'cholec80-tool' ? spans.filter((row) => itemAt(reviewed, 25 * row)) : spans,
      ];
    });
  return {
    labels: Object.fromEntries(labels.filter(([, spans]) => spans.length > 0)),
    reviewed: unreviewed && seen(reviewed),
    unsure: holds.includes('unsure marks') && union(runsOf(sheet.lanes, UNSURE_LANE)),
    notes: holds.includes('notes') && sheet.notes.map(({ start, end, text }) => `${start} ${end} ${text}`).sort(),
  };
}

describe.each(Object.keys(TABLES))('at %s fps', (rate) => {
  const table = TABLES[rate];

  test.each(Object.keys(FORMATS).filter((name) => !/m2cai-pred|cholect50|cat-sg|coco/.test(name)))(
    '%s gives back what it can hold',
    (name) =>
      fc.assert(
        fc.asyncProperty(steps, async (taken) => {
          // A tool is always in view, since a file with none cannot say that tools were looked for.
          const sheet = sheetOf(
            historyOf([...taken, { kind: 'paint', pick: 0, span: { start: 0, end: 1 }, text: '' }]).document,
            table,
          );
          const text = FORMATS[name].write(sheet);
          expect(held(await readBack(text, table, sheet.labels), name)).toEqual(held(sheet, name));
          // In a case with no labels of its own, names and kinds must come from the file.
          expect(held(await readBack(text, table, []), name).labels).toEqual(held(sheet, name).labels);
        }),
      ),
  );

  test('a case file gives back everything, opened or imported', () =>
    fc.assert(
      fc.asyncProperty(steps, async (taken) => {
        const { document } = historyOf(taken);
        const analyses = [
          {
            model: 'm',
            unfamiliar: 1,
            analysed: Uint8Array.of(1, 0),
            tools: [{ name: 'Hook', present: Uint8Array.of(1, 0), scores: Float32Array.of(0.75, 0) }],
          },
        ];
        const whole = {
          title: '<b>',
          recording: { fingerprint: 'f', kind: 'file', width: 2, height: 2, duration: table.duration },
          table,
          document,
          analyses,
        };
        expect(readCaseFile(JSON.parse(writeCaseFile(whole)))).toEqual(whole);
        const { parts } = await readLabelFile(new Blob([writeCaseFile(whole)]), 'case');
        const imported = importLabels(newDocument(document.labels), [parts[0]], {
          set: FIRST_SET,
          table,
          silenceIsAbsence: true,
        });
        const decided = (each) => {
          const lanes = lanesOf(each, FIRST_SET);
          return { ...lanes, [GRAPH_LANE]: union(runsOf(lanes, GRAPH_LANE)) };
        };
        expect(decided(imported.document)).toEqual(decided(document));
      }),
    ));
});
