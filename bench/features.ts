/** Every other feature, in the app and on the command line, on a small and a large case. */
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import type { Page } from 'playwright-core';
import seedrandom from 'seedrandom';
import { newDocument } from '../src/case/document';
import { steadyTable } from '../src/case/frame-table';
import { CHOLECYSTECTOMY_TOOLS as TOOLS } from '../src/case/presets';
import { writeCaseFile } from '../src/formats/case-file';
import { FORMATS } from '../src/formats/write';
import { writeLongCase } from './long-case';
import { inProfile } from './profile';
import { printTable, secondsFor } from './report';
import { run } from './trocar';

const FOLDER = '.cache/features';
const SIZES = [
  { title: '2 minutes, 40 intervals, 5 cases', hours: 1 / 30, intervals: 40, cases: 5 },
  { title: '4 hours, 9,000 intervals, 500 cases', hours: 4, intervals: 9000, cases: 500 },
];
type Size = (typeof SIZES)[number];
type Times = Map<string, string>;

/** A second person's tool labels, in Cholec80's format. */
async function writeOtherLabels({ hours }: Size): Promise<string> {
  const random = seedrandom('second person');
  let present = TOOLS.map(() => 0);
  const rows = Array.from({ length: Math.round(3600 * hours) }, (_, second) => {
    present = present.map((was) => (random() < 0.05 ? 1 - was : was));
    return [25 * second, ...present].join('\t');
  });
  const path = join(FOLDER, 'other-tool.txt');
  await writeFile(path, [['Frame', ...TOOLS].join('\t'), ...rows].join('\n'));
  return path;
}

/** A backup of 40-minute cases. */
async function writeLibrary({ cases }: Size): Promise<string> {
  const table = steadyTable(60_000, 25);
  const files: Record<string, Uint8Array> = {};
  for (let number = 1; number <= cases; number++) {
    const recording = {
      fingerprint: `${number}`.padStart(64, '0'),
      kind: 'file',
      width: 854,
      height: 480,
      duration: table.duration,
    } as const;
    const file = writeCaseFile({ title: `Case ${number}`, recording, table, document: newDocument(), analyses: [] });
    files[`${number}.trocar`] = new TextEncoder().encode(file);
  }
  const path = join(FOLDER, 'library.zip');
  await writeFile(path, zipSync(files, { level: 1 }));
  return path;
}

async function inApp(
  page: Page,
  appUrl: string,
  size: Size,
  files: Record<'video' | 'labels' | 'other', string>,
  times: Times,
): Promise<void> {
  page.setDefaultTimeout(100_000);
  const choose = async (path: string, ask: () => Promise<void>): Promise<void> => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), ask()]);
    await chooser.setFiles(path);
  };
  const open = (path: string): Promise<void> => choose(path, () => page.keyboard.press('Control+o'));
  const saved = async (ask: () => Promise<void>): Promise<unknown> =>
    (await Promise.all([page.waitForEvent('download'), ask()]))[0].path();
  const timed = async (work: string, action: () => Promise<unknown>): Promise<void> => {
    await page.waitForTimeout(500);
    const started = performance.now();
    await action();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    times.set(work, ((performance.now() - started) / 1000).toFixed(2));
  };

  await page.goto(appUrl);
  await page.waitForTimeout(2000);
  await timed('Open a case file', () =>
    open(files.labels).then(() => page.getByText('Long case', { exact: true }).waitFor()),
  );
  await page.goto(appUrl);
  await page.waitForTimeout(2000);
  await timed('Open its video for the first time, to the first map', () =>
    open(files.video).then(() => page.waitForSelector('.picture[data-map-frame="0"]')),
  );
  await timed('Phases for the whole case', () => page.locator('[aria-label=Overview][aria-busy=false]').waitFor());
  await timed('Map of the phases (t-SNE)', () =>
    page.keyboard
      .press('Shift+M')
      .then(() => page.locator('[aria-label="t-SNE map"] polyline').waitFor({ state: 'attached' })),
  );
  await page.keyboard.press('Escape');
  await page.keyboard.press('a');
  for (const title of ['Trocar case file', ...Object.values(FORMATS).map((format) => format.title)]) {
    await timed(`Export: ${title}`, async () => {
      await page.keyboard.press('Control+e');
      await page.getByLabel(title, { exact: true }).check();
      await saved(() => page.getByRole('dialog').getByRole('button', { name: 'Export' }).click());
    });
  }
  await timed('Import labels as a second set, and compare', async () => {
    await choose(files.other, () => page.keyboard.press('Control+i'));
    await page.getByLabel('Into').selectOption({ index: 1 });
    await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
    await page.getByRole('region', { name: 'Comparison' }).waitFor();
  });
  await timed('Compare with the model', async () => {
    await page.keyboard.press('p');
    await page.getByLabel('Compare with').selectOption({ label: 'The model' });
    await page.keyboard.press('Escape');
    await page.getByRole('region', { name: 'Comparison' }).getByText('and Model').waitFor();
  });
  await timed('Settle a disagreement', () => page.keyboard.press('g').then(() => page.keyboard.press('<')));

  const library = await writeLibrary(size);
  await page.goto(appUrl);
  await timed('Restore a library', () =>
    choose(library, () => page.getByText('Restore', { exact: true }).click()).then(() =>
      page.getByText('Cases restored').waitFor(),
    ),
  );
  await timed('Load the library, with its thumbnail', () =>
    page.goto(appUrl).then(() => page.locator('.thumbnail img').first().waitFor({ state: 'attached' })),
  );
  await timed('Search the library', () =>
    page
      .getByRole('searchbox')
      .fill('bile leak')
      .then(() => page.getByText('Long case').waitFor({ state: 'detached' })),
  );
  await timed('Back up the library', () => saved(() => page.getByText('Back up', { exact: true }).click()));
}

function onCommandLine({ video, labels, other }: Record<'video' | 'labels' | 'other', string>, times: Times): void {
  const commands: Record<string, string[]> = {
    info: ['info', video],
    'frames, three': ['frames', video, '--at', '0,1400,2999', '--out', FOLDER],
    phases: ['phases', other],
    ...Object.fromEntries(
      ['csv', 'cholec80-tool', 'cvat', 'eaf'].map((format) => [
        `convert --to ${format}`,
        ['convert', labels, '--to', format],
      ]),
    ),
  };
  for (const [name, args] of Object.entries(commands))
    times.set(`trocar ${name}`, secondsFor(() => run(...args)).toFixed(2));
}

export async function features(appUrl: string): Promise<void> {
  const columns: Times[] = [];
  for (const size of SIZES) {
    await rm(FOLDER, { recursive: true, force: true });
    await mkdir(FOLDER, { recursive: true });
    const files = { ...(await writeLongCase(size.hours, size.intervals)), other: await writeOtherLabels(size) };
    const times: Times = new Map();
    columns.push(times);
    await inProfile((_, page) => inApp(page, appUrl, size, files, times));
    onCommandLine(files, times);
  }
  const works = [...(columns[0]?.keys() ?? [])];
  printTable(
    'Seconds, once each',
    works.map((work) => ({
      Work: work,
      ...Object.fromEntries(SIZES.map(({ title }, index) => [title, columns[index]?.get(work)])),
    })),
  );
}
