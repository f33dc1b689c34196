import { expect } from '@playwright/test';
import gatv2 from './fixtures/gatv2-reference.json' with { type: 'json' };
import reference from './fixtures/reference.json' with { type: 'json' };
import { fixture, largestGap, test } from './support';

const PICTURES = [...new Set(reference.window)].map(fixture);

test('the starter model agrees with PyTorch from pixels to Grad-CAM @both', async ({ harness: page }) => {
  await page.setInputFiles('input', PICTURES);
  const ours = await page.evaluate(() => harness.starter(harness.files()));
  for (const [name, expected] of Object.entries(reference.starter)) {
    expect(largestGap(ours[name], expected), name).toBeLessThan(1e-3);
  }

  // The drawn image of the likeliest tool's map is brightest in the cell where PyTorch's is.
  const highest = (values) => values.indexOf(Math.max(...values));
  const tool = highest(reference.starter.scores);
  const cell = highest(reference.starter.gradCam.slice(49 * tool, 49 * (tool + 1)));
  const pixel = highest(ours.heat.slice(784 * tool, 784 * (tool + 1)));
  expect(ours.heat[784 * tool + pixel]).toBe(255);
  expect(
    Math.hypot((pixel % 28) / 4 - (cell % 7) - 0.375, Math.floor(pixel / 28) / 4 - Math.floor(cell / 7) - 0.375),
  ).toBeLessThan(0.8);
});

test('Inception V1 agrees with torchvision on seeded weights @both', async ({ harness: page }) => {
  await page.setInputFiles('input', PICTURES);
  const ours = await page.evaluate(() => harness.inception(harness.files()));
  expect(Math.max(...reference.inception.pooled)).toBeGreaterThan(1);
  expect(largestGap(ours.pooled, reference.inception.pooled)).toBeLessThan(1e-3);
  expect(largestGap(ours.byPosition, reference.inception.byPosition)).toBeLessThan(1e-3);
});

for (const [backbone, { losses }] of Object.entries(reference.gradients)) {
  test(`both losses' gradients agree with PyTorch, through ${backbone} @both`, async ({ harness: page }) => {
    await page.setInputFiles('input', PICTURES);
    const ours = await page.evaluate((name) => harness.gradients(harness.files(), name), backbone);
    for (const [index, { loss, marks }] of losses.entries()) {
      expect(ours[index].loss).toBeCloseTo(loss, 4);
      // The tool loss has no gradient for FC2, nor the decision loss for FC1.
      expect(Object.keys(ours[index].marks).sort()).toEqual(Object.keys(marks).sort());
      const lengths = Object.values(marks).map(([length]) => length);
      expect(lengths.filter((length) => length > 1e-5).length).toBeGreaterThan(150);
      const wrong = Object.entries(marks).filter(
        ([name, expected]) => !(largestGap(ours[index].marks[name], expected) < 0.01 * expected[0] + 1e-7),
      );
      expect(wrong.map(([name, expected]) => [name, ours[index].marks[name], expected])).toEqual([]);
    }
  });
}

test('the GATv2 layer agrees with PyTorch Geometric, forward and backward @both', async ({ harness: page }) => {
  const ours = await page.evaluate(() => harness.graphLayer());
  const expected = Object.entries({ output: gatv2.output, ...gatv2.gradients });
  expect(expected).toHaveLength(6);
  for (const [name, { values }] of expected) expect(largestGap(ours[name], values), name).toBeLessThan(1e-4);
});
