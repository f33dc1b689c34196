import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FIRST_SET, laneKey, newDocument } from '../case/document';
import { present } from '../case/lanes';
import { importLabels } from '../formats/import';
import { readLabelFile } from '../formats/read';
import { onImages } from './image-labels';
import { numberingOf, seriesFingerprint, seriesIn, seriesTable, timingOf } from './image-series';

const named = (names) => names.map((name) => ({ name }));
const seriesOf = (text) =>
  seriesIn(named(text.split(' ')))
    .map(({ name }) => name)
    .join(' ');
const numbered = (numbers) => named(numbers.map((number) => `${String(number).padStart(6, '0')}.png`));
const from = (first, count, step = 1) => Array.from({ length: count }, (_, index) => first + index * step);

test.each([
  ['10.png 9.png 100.PNG 1.png', '1.png 9.png 10.png 100.PNG'],
  ['f2.jpg f1.jpg cover.jpg Thumbs.db ._f1.jpg labels.csv scan3.jpg', 'f1.jpg f2.jpg'],
  ['1_mask.png 2_mask.png 1.png 2.png', '1.png 2.png'],
  ['1.png 2.jpg 2.png 3.jpg 4.png', '1.png 2.png 3.jpg 4.png'],
  ['cover.png notes1.txt', ''],
])('the series in %s', (files, series) => expect(seriesOf(files)).toBe(series));

test('only a number that plainly counts is taken for a place in time', () => {
  expect(numberingOf(named(['VID01_0025_1080p.png', 'VID01_0050_1080p.png', 'VID01_0125_1080p.png']))).toEqual({
    numbers: [25, 50, 125],
    step: 25,
    missing: 2,
  });
  for (const names of [
    ['a1_7.png', 'a2_1.png'],
    ['120058.png', '120059.png', '130000.png'],
    ['1.png', '01.png'],
    ['1.png'],
  ])
    expect(numberingOf(named(names))).toBeUndefined();
});

test('an image’s time is its number over the rate, whichever others are missing', () =>
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.integer({ min: 2, max: 60 })),
      fc.nat(999),
      fc.constantFrom(0.25, 1, 29.97),
      (rest, first, rate) => {
        const places = [0, 1, ...rest].sort((a, b) => a - b);
        const series = seriesIn(numbered(places.map((place) => first + place)).reverse());
        const table = seriesTable(series, { rate, keepsGaps: true });
        expect([...table.times]).toEqual(places.map((place) => place / rate));
        expect(timingOf(table)).toEqual({ rate, keepsGaps: places.at(-1) >= places.length });
        expect(seriesTable(series, { rate, keepsGaps: false }).duration).toBe(places.length / rate);
      },
    ),
    { seed: 1 },
  ));

test('a series is known by its contents, and not by its names', async () => {
  const files = (prefix, texts) => texts.map((text, index) => new File([text], `${prefix}${index}.png`));
  const texts = from(0, 40).map(String);
  const mark = await seriesFingerprint(files('a', texts));
  expect(await seriesFingerprint(files('b', texts))).toBe(mark);
  expect(await seriesFingerprint(files('a', texts.slice(0, -1)))).not.toBe(mark);
  expect(await seriesFingerprint(files('a', texts.with(3, 'longer')))).not.toBe(mark);
});

// In both, the hook is in view in seconds 12 and 13 of 30.
const hasHook = (second) => second === 12 || second === 13;
const CHOLEC80 = from(0, 30)
  .map((second) => `${25 * second}\t0\t0\t${Number(hasHook(second))}\t0\t0\t0\t0`)
  .join('\n');
const CHOLECT50 = JSON.stringify({
  annotations: Object.fromEntries(
    from(0, 30).map((second) => [second, [[-1, hasHook(second) ? 2 : -1, ...Array(12).fill(-1), 0]]]),
  ),
});

test.each([
  ['CholecT50, whole', CHOLECT50, from(0, 30), [12, 13]],
  ['CholecT50, with gaps', CHOLECT50, [0, 1, 5, 11, 13, 14, 29], [13]],
  ['CholecT50, an excerpt', CHOLECT50, from(10, 8), [12, 13]],
  ['CholecT50, numbered by frame', CHOLECT50, from(250, 8, 25), [300, 325]],
  ['Cholec80, numbered by frame', CHOLEC80, from(250, 8, 25), [300, 325]],
  ['Cholec80, numbered by second', CHOLEC80, from(0, 30), [12, 13]],
  ['Cholec80, numbered by ffmpeg', CHOLEC80, from(1, 30), [13, 14]],
])('labels land on the images that they are about: %s', async (_, text, numbers, expected) => {
  const series = numbered(numbers);
  const table = seriesTable(series, { rate: 1, keepsGaps: true });
  const { parts } = onImages(await readLabelFile(new Blob([text]), 'labels'), numberingOf(series), table);
  const { document } = importLabels(newDocument(), parts, { set: FIRST_SET, table, silenceIsAbsence: true });
  const runs = present(document.lanes[laneKey(FIRST_SET, 'Hook')]);
  expect(runs.flatMap(({ start, end }) => numbers.slice(start, end))).toEqual(expected);
});
