import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { CHOLECYSTECTOMY_PHASES } from '../src/case/presets';
import { DATA_FOLDER } from '../src/cli/places';
import { cataractFile, tripletTable } from '../src/testing/operations';
import {
  annotate,
  DRAWN_CLIP,
  exported,
  needsRealData,
  pick,
  picture,
  press,
  rowsOf,
  saved,
  stepTo,
  test,
  trocar,
} from './support';

const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const region = (page, name) => page.getByRole('region', { name, exact: true });
const button = (page, name) => page.getByRole('button', { name, exact: true });
const diagram = (page) => region(page, 'Scene graph').locator('.diagram');
const distances = (page) =>
  page.locator('.distance i').evaluateAll((dots) => dots.map((dot) => Number(dot.title.split(': ').at(-1))));
const withoutPhases = (table) => table.replace(/^(\w+),\w+,/gm, '$1,');
const caseIn = async (page) => JSON.parse((await exported(page, 0)).buffer).document;
const bagInCalot = (second) => second >= 200 && second < 210 && '12';

async function type(page, text) {
  await press(page, '/');
  await expect(page.getByLabel('Add to the scene graph')).toBeFocused();
  await page.keyboard.type(text);
  await press(page, 'Enter', 'Escape');
}

async function drag(page, from, to) {
  const { x, y, width, height } = await picture(page).boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 3 });
  await page.mouse.up();
}

async function folderOf(path, files) {
  await mkdir(path, { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(join(path, name), text);
  return path;
}

test('a recording gets a phase with no annotation, a typed triplet changes the distances, and undo brings them back', async ({
  app: page,
}) => {
  await annotate(page, DRAWN_CLIP);
  await page.getByText('Whole case analysed').waitFor();
  await stepTo(page, 30);
  await expect(region(page, 'Scene graph')).toContainText('Proposed from tools');
  await expect(diagram(page)).toHaveAccessibleName('grasper and hook in view');
  await expect(region(page, 'Phase')).toContainText('dissection');
  const before = await distances(page);
  expect(before).toHaveLength(21);

  await type(page, 'hook dissect gallb');
  await expect(diagram(page)).toHaveAccessibleName('hook dissects gallbladder, with grasper in view');
  await expect(region(page, 'Scene graph').getByText('Drawn', { exact: true })).toBeVisible();
  await expect.poll(() => distances(page)).not.toEqual(before);
  await type(page, 'hook dissect cystic');
  await expect(page.getByRole('alert')).toContainText('That could be');
  await press(page, 'Control+z');
  await expect.poll(() => distances(page)).toEqual(before);

  await press(page, 'b');
  await expect(region(page, 'Phase')).toBeHidden();
  await expect(diagram(page)).toBeHidden();
});

test('boxes are drawn, moved, interpolated and linked on the picture, and outlast a reload', async ({ app: page }) => {
  await annotate(page, DRAWN_CLIP);
  await page.getByText('Whole case analysed').waitFor();
  await drag(page, [0.6, 0.2], [0.9, 0.8]);
  await expect(page.getByPlaceholder('Name the box')).toBeFocused();
  await page.keyboard.type('liver');
  await press(page, 'Enter', 'Escape');
  await diagram(page).getByRole('button', { name: 'Hook', exact: true }).click();
  await drag(page, [0.1, 0.4], [0.2, 0.6]);
  await stepTo(page, 50);
  await drag(page, [0.15, 0.5], [0.55, 0.5]);
  await expect(page.locator('.graph-overlay .close')).toHaveCount(1);
  await stepTo(page, 25);
  await expect(page.locator('.graph-overlay .close')).toHaveCount(0);
  const left = await page.locator('.box.chosen').evaluate((box) => Number.parseFloat(box.style.left));
  expect(left).toBeCloseTo(30, 0);

  await page.getByLabel('Verb', { exact: true }).selectOption('Coagulate');
  await page.getByLabel('Target', { exact: true }).selectOption({ label: 'Liver' });
  await button(page, 'Link').click();
  await stepTo(page, 40);
  await button(page, 'End here').click();
  const drawn = await caseIn(page);
  expect(drawn.relations).toMatchObject([{ verb: 'Coagulate', start: 25, end: 41 }]);
  expect(drawn.keyFrames.map(({ frame }) => frame).sort()).toEqual([0, 0, 50]);

  await saved(page);
  await page.reload();
  const choosing = page.waitForEvent('filechooser');
  await button(page, 'Choose the file').click();
  await (await choosing).setFiles(DRAWN_CLIP);
  await expect(page.locator('.box')).toHaveCount(2);
  expect(await caseIn(page)).toEqual(drawn);
});

test('a graph file opens alone; its chapters, flag, prototypes and map all lead to their moments', async ({
  app: page,
}) => {
  await pick(page, file('VID01.csv', withoutPhases(tripletTable(1, bagInCalot))));
  await expect(page.getByText('No recording', { exact: true })).toBeVisible();
  const second = async () => Math.floor(Number(await picture(page).getAttribute('data-frame')) / 25);

  await button(page, 'Reasons').click();
  await region(page, 'Unusual moments')
    .getByRole('button', { name: /3:20.*specimen bag/ })
    .click();
  await expect(region(page, 'Phase')).toContainText('Calot triangle dissection');
  await expect(region(page, 'Phase').getByRole('listitem').first()).toContainText('specimen bag');
  await expect(diagram(page).locator('.node.unusual')).toContainText('Specimen bag');

  await press(page, 'Shift+P');
  const card = page.getByRole('article').filter({ hasText: 'clipper clips' }).first();
  await expect(card).toContainText('From CholecT50 video');
  const field = await card.getByRole('textbox').getAttribute('aria-label');
  await card.getByRole('textbox').fill('<b>Two clips</b>');
  await press(page, 'Tab');
  await card.getByRole('button').first().click();
  await expect(region(page, 'Phase')).toContainText('Clipping and cutting');
  expect(await second()).toBeGreaterThan(340);

  await press(page, 'Shift+M');
  await expect(page.locator('.star')).toHaveCount(21);
  await page.locator('.stop').last().click({ force: true });
  await expect.poll(second).toBeGreaterThan(750);

  // Accepting on the phase lane takes the chapters.
  await press(page, 'a', 'ArrowUp', 'End', 'Shift+Enter');
  await expect(page.getByText('The phases are accepted')).toBeVisible();
  await saved(page);
  await page.reload();
  await expect(region(page, 'Distances')).toBeVisible();
  const phases = (await rowsOf(page)).filter((row) => row.startsWith('phase')).map((row) => row.split(',')[1]);
  expect(phases.slice(0, 6)).toEqual(CHOLECYSTECTOMY_PHASES.slice(0, 6));
  await press(page, 'Shift+P');
  await expect(page.getByLabel(field, { exact: true })).toHaveValue('<b>Two clips</b>');
});

test('cataract goes from CAT-SG files to a trained model, its phases, and an export @both', async ({
  app: page,
  backend,
}, info) => {
  await pick(page, file('test01.json', cataractFile(9)));
  await expect(page.getByText("is for another procedure's tools and phases")).toBeVisible();
  await button(page, 'Train phases').click();
  const folder = await folderOf(
    info.outputPath('graphs'),
    Object.fromEntries([1, 2, 3].map((seed) => [`train0${seed}.json`, cataractFile(seed)])),
  );
  const choosing = page.waitForEvent('filechooser');
  await button(page, 'Data folder…').click();
  await (await choosing).setFiles(folder);
  await expect(region(page, 'Training data')).toContainText('boxes');
  await page.getByText('Settings').click();
  // The software adapter is slow, and only has to show that training runs on it.
  const [steps, window] = backend === 'webgpu' ? ['8', '1'] : ['60', '5'];
  await page.getByLabel('Steps').fill(steps);
  await page.getByLabel('Window').fill(window);
  await button(page, 'Start training').click();
  await expect(region(page, 'Results')).toBeVisible({ timeout: 150_000 });
  const [, first, last] = /([\d.]+) at first, ([\d.]+) at step/.exec(
    await page.locator('figcaption').first().textContent(),
  );
  expect(Number(last)).toBeLessThan(Number(first));
  if (backend === 'webgpu') return;

  await button(page, 'Use the new model').click();
  await expect(button(page, 'In use')).toBeVisible();
  await button(page, 'Review').click();
  await press(page, 'y', ...Array(20).fill('Shift+ArrowRight'));
  await expect(region(page, 'Phase')).toContainText('Incision');
  await expect(region(page, 'Phase')).toContainText('primary knife is cutting cornea');
  await expect(page.locator('.box')).toHaveCount(4);
  await saved(page);
  await page.reload();
  await button(page, 'Reasons').click();
  await expect(region(page, 'Phase')).toBeVisible();
  await press(page, 'PageDown');
  await expect(region(page, 'Distances')).toContainText('Capsulorhexis');

  await press(page, 'Control+e');
  await page.getByLabel('CAT-SG JSON').check();
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export').click()]);
  expect(JSON.parse(await readFile(await download.path(), 'utf8'))[600].semantic_relations).toEqual([
    ['Primary Knife', 'Cutting', 'Cornea'],
  ]);
});

test('training from one case is paused, resumed after a reload, and says that it flatters', async ({ app: page }) => {
  await pick(page, file('one.csv', tripletTable(1)));
  await expect(page.locator('[aria-label=Overview][aria-busy=false]')).toBeVisible();
  await button(page, 'Train').click();
  await page.getByRole('radio', { name: /^Full/ }).check();
  await button(page, 'Start training').click();
  await page.locator('figcaption').first().waitFor();
  await button(page, 'Pause').click();
  await page.waitForTimeout(1000);
  await page.reload();
  await expect(page.locator('[aria-label=Overview][aria-busy=false]')).toBeVisible();
  await button(page, 'Train').click();
  await button(page, 'Resume').click();
  await expect(region(page, 'Results')).toContainText('flatters', { timeout: 120_000 });
  await expect(region(page, 'Models')).toContainText('My phases 1');
});

test('trocar phases numbers seconds as the file does, ignores its phases, and names what is unusual', async ({
  backend: _,
}, info) => {
  const table = tripletTable(1, bagInCalot).replace(/^(\d|1[0-8]),.*\n/gm, '');
  const folder = await folderOf(info.outputPath('labels'), {
    'true.csv': table,
    'wrong.csv': table.replace(/^(\d+),\d/gm, '$1,3'),
    'phases.txt': 'Frame\tPhase\n0\tPreparation',
    'eye.json': cataractFile(1),
  });
  const { status, lines } = await trocar('phases', join(folder, 'true.csv'));
  expect([status, lines[0].second, lines.length]).toEqual([0, 19, 960 - 19]);
  expect(Object.keys(lines[0].distances)).toEqual(CHOLECYSTECTOMY_PHASES);
  expect(lines[0].distances.Preparation).toHaveLength(3);
  const truth = table
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => CHOLECYSTECTOMY_PHASES[row.split(',')[1]]);
  expect(lines.filter(({ phase }, index) => phase === truth[index]).length / lines.length).toBeGreaterThan(0.85);
  expect(lines.filter(({ unusual, second }) => unusual && second < 360).map(({ second }) => second)).toEqual(
    [...Array(10).keys()].map((each) => 200 + each),
  );
  expect((await trocar('phases', join(folder, 'wrong.csv'))).lines).toEqual(lines);
  expect(await trocar('phases', join(folder, 'phases.txt'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no tools or scene graphs'),
  });
  expect(await trocar('phases', join(folder, 'eye.json'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('knows none of the tools'),
  });
});

test('trocar train-phases makes a model that evaluate-phases and phases use', async ({ backend: _ }, info) => {
  const folder = await folderOf(info.outputPath('eyes'), { 'a.json': cataractFile(1), 'b.json': cataractFile(2) });
  const model = info.outputPath('eyes.safetensors');
  const trained = await trocar('train-phases', folder, '--out', model, '--window', '3', '--no-memory');
  expect(trained.lines[0].new.online.accuracy).toBeGreaterThan(0.85);
  expect(
    (await trocar('evaluate-phases', folder, '--model', model)).lines[0].offline.phases.Incision.recall,
  ).toBeGreaterThan(0.7);
  expect((await trocar('phases', join(folder, 'a.json'), '--model', model)).lines[19]).toMatchObject({
    second: 20,
    phase: 'Incision',
  });
});

test('trocar analyze gives a phase in both modes, whichever lines are chosen, and none for a still', async () => {
  for (const mode of ['offline', 'online']) {
    const [{ lines }, every] = [
      await trocar('analyze', DRAWN_CLIP, '--mode', mode),
      await trocar('analyze', DRAWN_CLIP, '--mode', mode, '--every', '35'),
    ];
    expect(lines).toHaveLength(4);
    for (const { phase } of lines) expect(CHOLECYSTECTOMY_PHASES).toContain(phase);
    expect(every.lines.map(({ phase }) => phase)).toEqual(lines.slice(0, 3).map(({ phase }) => phase));
  }
  expect((await trocar('analyze', 'e2e/fixtures/drawn-1.png')).lines[0]).not.toHaveProperty('phase');
});

test("a real validation operation's tools give its phases", async () => {
  needsRealData();
  const { lines } = await trocar('phases', join(DATA_FOLDER, 'cholec80/video12-tool.txt'));
  const truth = (await readFile(join(DATA_FOLDER, 'cholec80/video12-phase.txt'), 'utf8')).trim().split('\n').slice(1);
  expect(lines).toHaveLength(truth.length);
  expect(lines.filter(({ phase }, second) => truth[second].includes(phase)).length / lines.length).toBeGreaterThan(
    0.85,
  );
});
