import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FieldFinder } from './field';

const [WIDTH, HEIGHT] = [192, 108];

function fieldOf(...pictures) {
  const finder = new FieldFinder(WIDTH, HEIGHT);
  for (const levelAt of pictures) {
    const data = new Uint8ClampedArray(4 * WIDTH * HEIGHT);
    for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
      data[4 * pixel] = levelAt((pixel % WIDTH) + 0.5, Math.floor(pixel / WIDTH) + 0.5);
    finder.add({ data, width: WIDTH, height: HEIGHT });
  }
  return finder.find();
}

const keeps = ({ area: [left, top, right, bottom], centre, radius }, x, y) =>
  Math.hypot(x - centre[0] * WIDTH, y - centre[1] * HEIGHT) < radius * WIDTH &&
  x > left * WIDTH &&
  x < right * WIDTH &&
  y > top * HEIGHT &&
  y < bottom * HEIGHT;

const PLACES = Array.from({ length: WIDTH * HEIGHT }, (_, pixel) => [
  (pixel % WIDTH) + 0.5,
  Math.floor(pixel / WIDTH) + 0.5,
]);
const between = (min, max) => fc.integer({ min, max });
const disc = (x, y) => (Math.hypot(x - 96, y - 54) < 70 ? 150 : 0);

test('the circle is found through writing, raised blacks and a dark side, and nothing beyond it is kept', () => {
  const writing = fc.array(fc.tuple(between(0, 160), between(0, 104), between(10, 50)), { maxLength: 8 });
  fc.assert(
    fc.property(
      between(84, 108),
      between(46, 62),
      between(45, 95),
      between(0, 18),
      writing,
      between(0, 70),
      (midX, midY, radius, black, lines, dark) => {
        const from = (x, y) => Math.hypot(x - midX, y - midY);
        const isWritten = (x, y) =>
          lines.some(([left, top, length]) => x > left && x < left + length && y > top && y < top + 4);
        const field = fieldOf((x, y) => (isWritten(x, y) ? 255 : from(x, y) < radius && x > dark ? 120 : black));
        expect(field.from).toBe('rim');
        expect(PLACES.filter(([x, y]) => keeps(field, x, y) && from(x, y) > radius + 1)).toEqual([]);
        expect(PLACES.filter(([x, y]) => !keeps(field, x, y) && from(x, y) < radius - 4 && x > dark + 4)).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test('a passing full-frame slate, or black, does not widen the circle', () => {
  const field = fieldOf(
    disc,
    disc,
    disc,
    () => 200,
    () => 0,
    () => 0,
  );
  expect(field).toMatchObject({ from: 'rim', radius: expect.closeTo(69 / WIDTH, 2) });
});

test('a picture with no rim says so, and loses its bars and its corners', () => {
  const field = fieldOf((x, y) => ((x > 24 && x < 168) || (x < 20 && y < 5) ? 150 : 0));
  expect(field.from).toBe('bounds');
  expect(
    [
      [10, 2],
      [27, 3],
      [26, 54],
      [96, 1],
    ].map(([x, y]) => keeps(field, x, y)),
  ).toEqual([false, false, true, true]);
  expect(fieldOf(() => 150).from).toBe('bounds');
});

test('writing on a black picture is not taken for the picture', () => {
  const field = fieldOf((x, y) => (x < 60 && y < 20 ? 255 : 0));
  expect([field.from, keeps(field, 30, 10)]).toEqual(['nothing', false]);
});
