import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { launchBrowser } from '../../src/cli/browser';
import { DATA_FOLDER } from '../../src/cli/places';
import { tripletTable } from '../../src/testing/operations';
import { readData } from '../real-data';
import { printTable, secondsFor, spread } from '../report';
import { trocar } from '../trocar';

const RUNS = 5;
// Rare ones, since adding what is there already changes nothing.
const EDITS = ['hook cut peritoneum', 'irrigator retract omentum', 'bipolar grasp liver', 'scissors cut liver'];

/** Real training operations end to end where there are some, and otherwise made-up ones. */
async function caseOf(minutes: number): Promise<string> {
  const folder = 'cholect50/per-second';
  const tables = existsSync(join(DATA_FOLDER, folder))
    ? ['02', '79', '25', '92', '103', '01', '23', '04'].map((name) => readData(`${folder}/VID${name}.csv`))
    : Array.from({ length: 12 }, (_, seed) => tripletTable(seed));
  const rows = tables.flatMap((table) => table.trim().split('\n').slice(1)).slice(0, 60 * minutes);
  const path = `.cache/triplets-${minutes}.csv`;
  await writeFile(
    path,
    ['second,phase,triplets', ...rows.map((row, second) => row.replace(/^\d+/, `${second}`))].join('\n'),
  );
  return path;
}

/** Milliseconds from Enter to the frame that shows the new distances. */
async function timeEdit(page: Page, text: string): Promise<number> {
  await page.getByLabel('Add to the scene graph').fill(text);
  const timed = page
    .locator('[aria-label=Distances]')
    .evaluate(
      (section) =>
        new Promise<number>((resolve) =>
          addEventListener(
            'keydown',
            ({ timeStamp }) =>
              new MutationObserver(() => requestAnimationFrame(() => resolve(performance.now() - timeStamp))).observe(
                section,
                { subtree: true, attributeFilter: ['title'] },
              ),
            { capture: true, once: true },
          ),
        ),
    );
  await page.waitForTimeout(200);
  await page.keyboard.press('Enter');
  return timed;
}

async function inApp(appUrl: string, path: string): Promise<{ opening: number; edits: number[] }> {
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(appUrl);
  await page.getByText('Processor').or(page.getByText('WebGPU')).waitFor();
  await page.waitForTimeout(2000);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Open a recording' }).click(),
  ]);
  const started = performance.now();
  await chooser.setFiles(path);
  await page.locator('[aria-label=Overview][aria-busy=false]').waitFor();
  const opening = (performance.now() - started) / 1000;
  await page.keyboard.press('a');
  const edits: number[] = [];
  for (let edit = 0; edit < 20; edit++) {
    await page.getByLabel('Add to the scene graph').blur();
    await page.keyboard.press('PageDown');
    await page.waitForTimeout(500);
    edits.push(await timeEdit(page, EDITS[edit % EDITS.length] ?? ''));
  }
  await browser.close();
  return { opening, edits };
}

/** `trocar train-phases` with its default settings, on all the training operations of both kinds. */
async function timeTraining(): Promise<void> {
  const folder = '.cache/data/phases';
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const numbers: number[] = JSON.parse(readData('splits.json')).timelines.train;
  for (const source of ['cholec80', 'cholect50/per-second'])
    for (const name of await readdir(join(DATA_FOLDER, source)))
      if (numbers.includes(Number(/\d+/.exec(name))))
        await symlink(join(DATA_FOLDER, source, name), join(folder, name));
  const seconds = secondsFor(() => trocar('train-phases', folder, '--out', '.cache/data/phases.safetensors'));
  printTable('trocar train-phases, start-up included', [{ Operations: numbers.length, Seconds: seconds.toFixed(0) }]);
}

export async function phaseSpeed(appUrl: string): Promise<void> {
  const rows = [];
  for (const minutes of [40, 180]) {
    const path = await caseOf(minutes);
    const commands = Array.from({ length: RUNS }, () => secondsFor(() => trocar('phases', path)));
    const { opening, edits } = await inApp(appUrl, path);
    rows.push({
      Minutes: minutes,
      'trocar phases, s': spread(commands, 1),
      'File to chapters in the app, s': opening.toFixed(1),
      'Edit to new distances, ms': spread(edits),
    });
  }
  printTable('ProtoFlow on triplet graphs', rows);
  if (existsSync(join(DATA_FOLDER, 'splits.json'))) await timeTraining();
}
