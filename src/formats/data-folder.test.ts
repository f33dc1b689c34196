import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemAt } from '../case/intervals';
import { caseFromFiles } from './convert';
import { labelImages, pairFiles } from './data-folder';
import { readLabelFile } from './read';

const pairsOf = (...paths) => {
  const { pairings, remarks } = pairFiles(paths.map((path) => ({ path })));
  return [
    ...pairings.map(({ recording, labels }) => [...recording, ...labels].map(({ path }) => path).join(' ')),
    ...remarks,
  ];
};
const sheetOf = async (text) => caseFromFiles([await readLabelFile(new Blob([text]), 'labels')], {}).sheet;
const row = (instrument, target, phase) => [0, instrument, 1, -1, -1, -1, -1, 0, target, 1, -1, -1, -1, -1, phase];

test("Cholec80's, CholecT50's and our own layouts are paired by name", () => {
  expect(
    pairsOf(
      'd/videos/video10.mp4',
      'd/videos/video10-timestamp.txt',
      'd/videos/._video10.mp4',
      'd/videos/Video2.MP4',
      'd/videos/video03.mp4',
      'd/tool_annotations/video10-tool.txt',
      'd/tool_annotations/VIDEO02_tool.TXT',
      'd/phase_annotations/video10-phase.txt',
    ),
  ).toEqual([
    'd/videos/Video2.MP4 d/tool_annotations/VIDEO02_tool.TXT',
    'd/videos/video10.mp4 d/tool_annotations/video10-tool.txt d/phase_annotations/video10-phase.txt',
    'Left out, since no label file is named after them: d/videos/video03.mp4.',
  ]);
  expect(
    pairsOf('d/videos/VID01/10.png', 'd/videos/VID01/9.png', 'd/labels/VID01.json', 'd/label_mapping.txt'),
  ).toEqual(['d/videos/VID01/9.png d/videos/VID01/10.png d/labels/VID01.json']);
  expect(pairsOf('d/a/000000.jpg', 'd/a/labels.csv', 'd/b/000025.jpg', 'd/b/labels.csv')).toEqual([
    'd/a/000000.jpg d/a/labels.csv',
    'd/b/000025.jpg d/b/labels.csv',
  ]);
});

test('a folder that cannot be paired gets its cause', () => {
  expect(() => pairsOf('d/a.mp4')).toThrow('no recording with labels');
  expect(() => pairsOf('d/x/video01.mp4', 'd/y/video01.mp4', 'd/video01-tool.txt')).toThrow(
    'could belong to d/x/video01.mp4 or to d/y/video01.mp4',
  );
  expect(() => pairsOf('d/a/cover.png', 'd/a/1.png', 'd/a.csv')).toThrow('cover.png has no number');
});

test('images get the labels of their own second, however they are numbered', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.boolean(), { minLength: 2, maxLength: 60, size: 'max' }), async (hooks) => {
      const table = await sheetOf(
        ['Frame\tHook', ...hooks.map((hook, second) => `${25 * second}\t${Number(hook)}`)].join('\n'),
      );
      const json = await sheetOf(
        JSON.stringify({ annotations: { ...hooks.map((hook) => [row(hook ? 2 : -1, -1, 0)]) } }),
      );
      for (const [sheet, numberOf] of [
        [table, (second) => 25 * second],
        [table, (second) => second],
        [table, (second) => second + 1],
        [json, (second) => second],
      ]) {
        const { table: own, lanes } = labelImages(
          hooks.map((_, second) => `video01_${numberOf(second)}.png`),
          sheet,
          sheet === json,
          'a',
        );
        expect(hooks.map((_, image) => itemAt(lanes.Hook, image).value === 'Hook')).toEqual(hooks);
        expect([...own.times]).toEqual(hooks.map((_, second) => expect.closeTo(second)));
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('numbers that could be frames or seconds are refused', async () => {
  const sheet = await sheetOf('Frame\tHook\n0\t1\n2500\t1');
  expect(() => labelImages(['0.png', '1.png', '2.png'], sheet, false, 'a')).toThrow('could be frames or seconds');
});

test('CholecT50 gives tools and phases, and leaves the bag undecided where no tool acts on it', async () => {
  const { lanes } = await sheetOf(
    JSON.stringify({ annotations: { 10: [row(-1, -1, 4)], 9: [row(0, 13, 4), row(5, 6, 4)] } }),
  );
  const spans = (lane) => lanes[lane].map(({ start, end, value }) => [start, end, value]);
  expect(spans('Irrigator')).toEqual([
    [225, 250, 'Irrigator'],
    [250, 275, ''],
  ]);
  expect(spans('SpecimenBag')).toEqual([[225, 250, 'SpecimenBag']]);
  expect(spans('#phase')).toEqual([[225, 275, 'GallbladderPackaging']]);
  await expect(sheetOf(JSON.stringify({ annotations: { 3: [row(9, 0, 0)] } }))).rejects.toThrow(
    'Second 3 has instrument 9',
  );
});
