import { expect } from '@playwright/test';
import { test } from './support';

test('the Benchmark page opens from the app, can be cancelled, and gives a result to copy', async ({
  app,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.getByRole('button', { name: 'Open a recording' }).waitFor();
  await app.keyboard.press('Control+k');
  await app.keyboard.type('Benchmark');
  const [page] = await Promise.all([context.waitForEvent('page'), app.keyboard.press('Enter')]);
  await app.close();
  const press = (name) => page.getByRole('button', { name }).click();
  await press('Run the benchmark');
  await press('Cancel');
  await press('Run the benchmark');
  await press('Copy the result');
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  const text = await page.evaluate(() => navigator.clipboard.readText());
  expect(text).toMatch(/^Processor \(wasm/);
  expect(text).toMatch(/\| Trocar \| Stock tfjs \| Verdict \|\n.*\n\| [\d.]+ \(/);
  expect(text).toMatch(/\| Frames a second \|\n.*\n\| [\d.]+ \(.*\| \d+ \|/);
});
