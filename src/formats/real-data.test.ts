import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DATA_FOLDER } from '../cli/places';
import { convert } from '../testing/convert';

const read = (path) => readFileSync(join(DATA_FOLDER, path), 'utf8');
const isMissing = !existsSync(join(DATA_FOLDER, 'cholec80'));
if (isMissing) console.warn('Skipping the tests of real label files: set TROCAR_DATA.');

describe.skipIf(isMissing)('the real data', () => {
  test('all 160 Cholec80 files come back row for row, alone and through an interval table', async () => {
    const names = readdirSync(join(DATA_FOLDER, 'cholec80')).filter((name) => name.endsWith('-tool.txt'));
    expect(names).toHaveLength(80);
    for (const name of names) {
      const texts = { tool: read(`cholec80/${name}`), phase: read(`cholec80/${name.replace('tool', 'phase')}`) };
      const intervals = await convert(Object.values(texts), 'csv');
      for (const [kind, text] of Object.entries(texts)) {
        expect((await convert([text], `cholec80-${kind}`)) === text, `${name} ${kind}`).toBe(true);
        expect((await convert([intervals], `cholec80-${kind}`)) === text, `${name} ${kind}, through CSV`).toBe(true);
      }
    }
  });

  test("CholecT50's triplet numbers are ours, and its files come back with the same triplets, boxes and phases", async () => {
    const rowsOf = (json) =>
      Object.entries(json.annotations).map(([second, rows]) => [
        second,
        [
          ...new Set(rows.map((row) => `${[row[0], ...row.slice(3, 7), row[14]].map((value) => value.toFixed(3))}`)),
        ].sort(),
      ]);
    for (const path of ['labels/VID01.json', 'labels/VID92.json', 'with-boxes/VID70.json']) {
      const text = read(`cholect50/${path}`);
      const [given, written] = [JSON.parse(text), JSON.parse(await convert([text], 'cholect50'))];
      expect(written.categories).toEqual(given.categories);
      expect(rowsOf(written)).toEqual(rowsOf(given));
    }
    const [fromTable, fromJson] = await Promise.all(
      ['per-second/VID02.csv', 'labels/VID02.json'].map((path) => convert([read(`cholect50/${path}`)], 'cholect50')),
    );
    expect(rowsOf(JSON.parse(fromTable))).toEqual(rowsOf(JSON.parse(fromJson)));
  });

  test.each([
    ['cvat/for-video.xml', 'tool,klhg,10,13,'],
    ['cvat/for-images-task.xml', 'tool,label2,1,2,'],
    ['cvat/for-images-project.xml', 'tool,label1,0,2,'],
    ['coco/instances_val.json', 'tool,b,0,1,'],
    ['label-studio/timeline-webhook.json', 'tool,croquet_ball,4,15,'],
    ['elan/speach-test.eaf', 'tool,How do you read this?,26,'],
    ['boris/events-aggregated.tsv', 'tool,s,45,203,'],
    ['boris/events-tabular-old.tsv', 'tool,s,83,194,'],
    ['boris/test.boris', 'tool,p,561,562,'],
    ['webvtt/comments.vtt', 'phase,- Ta en kopp varmt te. - Det är inte varmt.,3375,3500,'],
    ['webvtt/captions_with_bom.vtt', 'phase,Caption text #2,175,297,'],
    ['webvtt/using_identifiers.vtt', 'phase,Caption text #2,175,297,'],
  ])('the sample %s opens', async (path, row) => {
    expect((await convert([read(`interchange/${path}`)], 'csv')).replaceAll(`"'`, '').replaceAll('"', '')).toContain(
      row,
    );
  });
});
