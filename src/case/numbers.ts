import { at } from './arrays';

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values: readonly number[]): number {
  const [sorted, middle] = [values.toSorted((a, b) => a - b), (values.length - 1) / 2];
  return (at(sorted, Math.floor(middle)) + at(sorted, Math.ceil(middle))) / 2;
}

/** The squared distance from `a` to as many values of `b`, which begin at `first`. */
export function squaredGap(a: Float32Array, b: Float32Array, first = 0): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += ((a[index] as number) - (b[first + index] as number)) ** 2;
  return sum;
}

/** Between neighbours that differ, among rising numbers. With none such, it is infinite. */
export const leastGap = (numbers: readonly number[]): number =>
  numbers.reduce(
    (least, number, index) => Math.min(least, number - (numbers[index - 1] ?? -Infinity) || Infinity),
    Infinity,
  );
