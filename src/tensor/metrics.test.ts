import { expect, test } from 'vitest';
import { metrics } from '../../e2e/fixtures/reference.json';
import { averagePrecision, f1 } from './metrics';

test('metrics match scikit-learn, on scores with ties', () => {
  expect(averagePrecision(metrics.scores, metrics.truth)).toBeCloseTo(metrics.averagePrecision, 10);
  expect(
    f1(
      metrics.scores.map((score) => score > 0.5),
      metrics.truth,
    ),
  ).toBeCloseTo(metrics.f1AboveHalf, 10);
});
