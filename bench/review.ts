/** Review over a library of 500 operations, from a key or a click to the painted answer. */

import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import type { Page } from 'playwright-core';
import seedrandom from 'seedrandom';
import { putNote } from '../src/case/document-edits';
import { steadyTable } from '../src/case/frame-table';
import { median } from '../src/case/numbers';
import { CHOLECYSTECTOMY_PHASES as PHASES, CHOLECYSTECTOMY_TOOLS as TOOLS } from '../src/case/presets';
import { writeCaseFile } from '../src/formats/case-file';
import { documentWith } from '../src/testing/chronicles';
import { inProfile } from './profile';
import { printTable, secondsFor } from './report';
import { run } from './trocar';

const FOLDER = '.cache/review';
const QUERIES = [
  'clipper outside clipping and cutting',
  'grasper',
  'hook during calot without grasper',
  'scissors or bipolar after clipper',
  'no tool',
  'bleeding',
  'unusual',
  'hook dissects gallbladder',
];
// Near Cholec80's: each phase's seconds, and each tool's share of them.
const PHASE_SECONDS = [120, 950, 170, 850, 100, 180, 80];
const TOOL_SHARES = [
  [0.5, 0, 0.02, 0, 0, 0, 0],
  [0.6, 0.03, 0.8, 0, 0.002, 0.02, 0],
  [0.5, 0, 0.02, 0.2, 0.4, 0.02, 0],
  [0.6, 0.04, 0.7, 0, 0.002, 0.04, 0],
  [0.8, 0, 0, 0, 0, 0.02, 0.8],
  [0.5, 0.3, 0, 0, 0, 0.4, 0.2],
  [0.3, 0, 0, 0, 0, 0, 0.5],
];
const STEP_SECONDS = 8;

/** A made-up operation of about 40 minutes at 25 fps, all reviewed. */
function caseFile(number: number): string {
  const random = seedrandom(`review ${number}`);
  const spans: Record<string, [number, number][]> = Object.fromEntries([...PHASES, ...TOOLS].map((id) => [id, []]));
  const extend = (id: string, start: number, end: number): void => {
    const last = spans[id]?.at(-1);
    if (last?.[1] === start) last[1] = end;
    else spans[id]?.push([start, end]);
  };
  let frames = 0;
  for (const [phase, id] of PHASES.entries()) {
    const steps = Math.ceil(((PHASE_SECONDS[phase] ?? 0) * (0.5 + random())) / STEP_SECONDS);
    for (let step = 0; step < steps; step++) {
      const end = frames + 25 * STEP_SECONDS;
      for (const each of [id, ...TOOLS.filter((_, tool) => random() < (TOOL_SHARES[phase]?.[tool] ?? 0))])
        extend(each, frames, end);
      frames = end;
    }
  }
  const table = steadyTable(frames, 25);
  const note = {
    id: 'note',
    start: frames >> 1,
    end: (frames >> 1) + 1,
    text: number % 5 ? 'Clear view' : 'Some bleeding',
  };
  const recording = { fingerprint: '', kind: 'file', width: 854, height: 480, duration: table.duration } as const;
  return writeCaseFile({
    title: `Case ${number}`,
    recording,
    table,
    document: putNote(documentWith(spans, frames), note),
    analyses: [],
  });
}

/** By the page's own clock, from the input event to the frame after the answer is on the page. */
async function millisecondsToAnswer(page: Page, query: string): Promise<number> {
  await page.getByRole('searchbox').fill('');
  await page.waitForTimeout(300);
  const timing = page.evaluate(async () => {
    const { timeStamp } = await new Promise<Event>((typed) => addEventListener('input', typed, { once: true }));
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector('.understood[aria-busy=false]'));
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - timeStamp;
  });
  await page.getByRole('searchbox').fill(query);
  return timing;
}

export async function review(appUrl: string, cases = 500): Promise<void> {
  await mkdir(join(FOLDER, 'cases'), { recursive: true });
  const files = Array.from(
    { length: cases },
    (_, index) => [`${index + 1}.trocar`, new TextEncoder().encode(caseFile(index + 1))] as const,
  );
  await writeFile(join(FOLDER, 'library.zip'), zipSync(Object.fromEntries(files), { level: 1 }));
  for (const [name, bytes] of files) await writeFile(join(FOLDER, 'cases', name), bytes);
  const others: Record<string, string>[] = [];
  const searches = new Map<string, { Cases?: string; reading: number[]; settled: number[] }>(
    QUERIES.map((query) => [query, { reading: [], settled: [] }]),
  );

  await inProfile(async (_, page) => {
    page.setDefaultTimeout(300_000);
    const timed = async (Work: string, action: () => Promise<unknown>): Promise<void> => {
      const started = performance.now();
      await action();
      others.push({ Work, Seconds: ((performance.now() - started) / 1000).toFixed(2) });
    };
    const searchAll = async (when: 'reading' | 'settled', rounds: number): Promise<void> => {
      for (let round = 0; round < rounds; round++)
        for (const [query, row] of searches) {
          row[when].push(await millisecondsToAnswer(page, query));
          row.Cases = (await page.locator('.understood').textContent())?.split(' ')[0];
        }
    };
    const button = (name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click();
    const read = (): Promise<void> => page.locator('.archive-status[aria-busy=false]').waitFor({ state: 'attached' });

    await page.goto(appUrl);
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Restore')]);
    await chooser.setFiles(join(FOLDER, 'library.zip'));
    await page.getByText('Cases restored').waitFor();
    await timed('The first search ever: labels, and then phases and flags too', async () => {
      await timed('The first search ever: all labels read', () =>
        page
          .getByRole('searchbox')
          .fill('hook')
          .then(() => page.getByText('Finding phases').waitFor()),
      );
      await searchAll('reading', 1);
      await read();
    });
    await page.reload();
    await page.waitForTimeout(3000);
    await page.getByRole('searchbox').click();
    await timed('The first search of a visit', () => page.getByRole('searchbox').fill('hook').then(read));
    await searchAll('settled', 5);
    await millisecondsToAnswer(page, 'clipper');
    await timed('Every figure as CSV', () => Promise.all([page.waitForEvent('download'), button('Figures as CSV')]));
    await timed('Open a moment, to its chapters', () =>
      page
        .locator('.hits button')
        .first()
        .click()
        .then(() => page.locator('.chapter').first().waitFor()),
    );
    await page.locator('[aria-label=Overview][aria-busy=false]').waitFor();
    await timed('Figures, with the library', () =>
      button('Figures').then(() => page.locator('.trend').first().waitFor()),
    );
    await page.keyboard.press('Escape');
    await timed('Moments like this one', () =>
      button('Like this').then(() => page.locator('.choice').first().waitFor()),
    );
    await page.keyboard.press('Escape');
    await timed('Summary', () => button('Summary').then(() => page.locator('.confirming input:enabled').waitFor()));
    await page.keyboard.press('Escape');
    await timed('Side by side', () =>
      button('Side by side')
        .then(() => page.locator('.choice').first().click())
        .then(() => page.locator('.aligned').waitFor()),
    );
  });
  for (const args of [
    ['report', join(FOLDER, 'cases/1.trocar')],
    ['figures', join(FOLDER, 'cases')],
  ])
    others.push({ Work: `trocar ${args[0]}`, Seconds: secondsFor(() => run(...args)).toFixed(2) });

  printTable(
    `A search over ${cases} cases, in milliseconds`,
    [...searches].map(([Search, { Cases = '', reading, settled }]) => ({
      Search,
      Cases,
      Median: Math.round(median(settled)),
      'Worst of 5': Math.round(Math.max(...settled)),
      'While phases are being found': Math.round(median(reading)),
    })),
  );
  printTable('The rest of Review with that library, once each', others);
}
