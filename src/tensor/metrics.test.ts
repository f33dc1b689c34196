import { expect, test } from 'vitest';
import { metrics } from '../../e2e/fixtures/reference.json';
import { eventsOf, metricsOf } from './metrics';

const predictions = metrics.scores.map((scores) => ({ scores, present: scores.map((score) => score > 0.5) }));

test('metrics match scikit-learn, on scores with ties', () => {
  const ours = metricsOf(predictions, metrics.truth);
  for (const [name, expected] of Object.entries(metrics.overall)) expect(ours[name], name).toBeCloseTo(expected, 10);
  for (const [name, expected] of Object.entries(metrics.labels))
    expect(
      ours.labels.map((label) => label[name]),
      name,
    ).toEqual(expected.map((value) => expect.closeTo(value, 10)));
});

test('what nobody has decided is not scored', () => {
  const wrong = { scores: [1, 1, 1, 1], present: [true, true, true, true] };
  expect(metricsOf([...predictions, wrong], [...metrics.truth, Array(4).fill(undefined)])).toEqual(
    metricsOf(predictions, metrics.truth),
  );
  expect(metricsOf([wrong], [[true, undefined, undefined, undefined]])).toMatchObject({ exactMatch: 1, macroF1: 1 });
});

test('an event counts as found if one of its frames is', () => {
  const [truth, said] = ['.###.########.#.', '..#...........#.'].map((text) => [...text].map((mark) => mark === '#'));
  const frames = truth.map((value, time) => ({ time, truth: [value], present: [said[time]] }));
  expect(eventsOf([frames])).toEqual({ all: [2, 3], short: [2, 2] });
});
