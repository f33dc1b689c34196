import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
import { ALL_FORMATS, BufferSource, Input } from 'mediabunny';
import { findBrowser } from '../src/cli/browser';
import { expectAccessible, tabTo } from './accessible';
import { confirmation, confirmed, downloadedBy, seenIn } from './pictures';
import {
  annotate,
  caseMenu,
  DRAWN_CLIP,
  fixture,
  library,
  pick,
  press,
  settledOn,
  stepTo,
  test,
  toLibrary,
} from './support';

test.use({
  launchOptions: {
    executablePath: findBrowser(),
    args: ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'],
  },
});

const button = (page, name) => page.getByRole('button', { name, exact: true });
const stage = (page) => page.locator('.lesson-picture');
const clips = (page) => page.getByRole('region', { name: 'Clips' }).getByRole('listitem');
const question = (page) => page.getByRole('region', { name: 'Question' });
const reached = (page, kind) => expect(page.locator('#show')).toHaveAttribute('data-step', kind);
const showing = (page, overlays) => expect(stage(page)).toHaveAttribute('data-shown', overlays);
const lessonSaved = (page) => expect(page.locator('.lesson-saved')).toHaveText('Saved');

/** Presses Tab until the control has the focus, and then `key`. */
async function byKeys(page, control, key = 'Enter') {
  await expect(control).toBeEnabled();
  await tabTo(page, control);
  if (key) await press(page, key);
}

async function typeIn(page, label, text) {
  await byKeys(page, page.getByLabel(label, { exact: true }), 'Control+a');
  await page.keyboard.insertText(text);
}

async function dropped(page, { name, buffer }) {
  await button(page, 'Teach').waitFor();
  const dataTransfer = await page.evaluateHandle(
    ([bytes, fileName]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([bytes], fileName));
      return transfer;
    },
    [new Uint8Array(buffer), name],
  );
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

test('an educator makes and gives a lesson by keyboard alone, and a learner takes it in a clean profile', async ({
  app: page,
  browser,
  context,
}) => {
  await pick(page, DRAWN_CLIP);
  await settledOn(page, 0);
  await press(page, 'Shift+A');
  await byKeys(page, button(page, 'Teach'));
  await expect(clips(page)).toHaveCount(1);

  await test.step('proposals make no question, and decisions do', async () => {
    await expect(button(page, 'Suggest questions')).toBeDisabled();
    await expect(page.getByLabel('Learners label')).toBeDisabled();
    await byKeys(page, button(page, 'Review its tools'));
    await settledOn(page, 0);
    await press(page, 'Shift+Digit2', '1', '3', 'Delete');
    await byKeys(page, button(page, 'Teach'));
    await byKeys(page, button(page, 'Suggest questions'));
    await expect(clips(page)).toContainText('2 questions');
    await expect(page.getByText('Answer: Grasper, Hook')).toBeVisible();
  });

  await test.step('a title, notes, a written question, practice and a narration', async () => {
    await typeIn(page, 'Title of the lesson', 'Hook <work>');
    await typeIn(page, 'Title of the clip', 'First & only');
    await typeIn(page, 'Notes', 'Keep the tip in view.');
    await press(page, 'Escape', 'ArrowLeft', 'q');
    await byKeys(page, page.getByLabel('Question', { exact: true }), 'End');
    await press(page, 'Escape', 'Enter', 'Enter');
    await typeIn(page, 'What to ask', 'Point at the middle.');
    await byKeys(page, page.getByLabel('Reveal the overlays'), ' ');
    await byKeys(page, page.getByLabel('Learners label'), ' ');
    await expect(page.getByText('Answer: The outlined place')).toBeVisible();
    await byKeys(page, button(page, 'Record narration'));
    await expect(page.getByLabel('Place in the clip')).toHaveValue(/^[3-9]\d$/);
    await press(page, 'Escape');
    await expect(clips(page)).toContainText('3 questions · narrated');
    await expectAccessible(page);
  });

  await test.step('a clicker alone gives it, with the notes in a second window', async () => {
    await press(page, 'Escape', 'Control+Enter');
    await reached(page, 'title');
    await expect.poll(() => page.evaluate(() => document.fullscreenElement?.id)).toBe('show');
    const [notes] = await Promise.all([context.waitForEvent('page'), press(page, 'n')]);
    await press(page, 'PageDown', 'PageDown');
    await expect(question(page)).toContainText('Point at the middle.');
    await expect(notes.getByRole('region', { name: 'Now' })).toContainText('Keep the tip in view.');
    await expect(notes.getByRole('region', { name: 'What is next' })).toContainText('Which tools are in view?');
    await page.evaluate(() => {
      HTMLAudioElement.prototype.play = function () {
        window.voice = this;
        return HTMLMediaElement.prototype.play.call(this);
      };
    });
    await press(notes, 'PageDown', 'PageDown');
    await expect(question(page)).toContainText('Which tools');
    expect(await page.evaluate(() => [voice.played.length > 0, voice.paused])).toEqual([true, true]);
    await press(page, 'PageDown', 'PageDown');
    await expect(question(page)).toContainText('Which phase');
    await showing(page, '');
    await press(page, 'PageDown');
    await expect(question(page)).toContainText('The answer: Calot triangle dissection.');
    for (const overlays of ['heat', 'heat names', 'heat names phase']) {
      await press(page, 'PageDown');
      await showing(page, overlays);
    }
    await press(page, 'a', 'Enter', 'Shift+ArrowRight', 'Shift+ArrowDown', 'Enter', 'z', '-');
    await expect(stage(page)).toHaveAttribute('data-marks', '1');
    expect(await page.locator('video').evaluate(({ playbackRate, style }) => [playbackRate, style.scale])).toEqual([
      0.5,
      '2',
    ]);
    await press(page, 'Escape', 'Escape');
    await expect.poll(() => notes.isClosed()).toBe(true);
  });

  await lessonSaved(page);
  await page.goto(process.env.APP_URL);
  await byKeys(page, button(page, 'Teach'));
  await expect(page.getByText('Which phase is this? · Reveal · 1 drawing')).toBeVisible();
  await byKeys(page, button(page, 'Export…'));
  await expect(confirmation(page)).toBeEnabled();
  await expect(button(page, 'Export')).toBeDisabled();
  await expectAccessible(page);
  await byKeys(page, confirmation(page), ' ');
  const file = await downloadedBy(page, () => byKeys(page, button(page, 'Export')));
  expect(file.name).toBe('Hook -work-.trocar-lesson');

  await test.step('as a film with chapters', async () => {
    const files = {};
    page.on('download', async (download) => {
      files[download.suggestedFilename().slice(-3)] = readFileSync(await download.path());
    });
    await button(page, 'Export…').click();
    await page.getByLabel('MP4 with').check();
    await confirmed(page);
    await expect.poll(() => Object.keys(files).sort()).toEqual(['mp4', 'vtt']);
    // The title's 2 s, 99 frames, three questions of 8, three reveals of 2 and the end's 2.
    expect(String(files.vtt)).toBe('WEBVTT\n\n00:00:00.000 --> 00:00:37.960\nFirst &amp; only\n');
    const film = new Input({ source: new BufferSource(files.mp4), formats: ALL_FORMATS });
    expect(await film.computeDuration()).toBeCloseTo(37.96, 1);
    expect(await (await film.getPrimaryAudioTrack()).computeDuration()).toBeGreaterThan(3);
  });

  await test.step('the learner, on a tablet', async () => {
    const profile = await browser.newContext({
      hasTouch: true,
      isMobile: true,
      viewport: { width: 820, height: 1180 },
    });
    const tablet = await profile.newPage();
    await tablet.goto(process.env.APP_URL);
    await dropped(tablet, { name: 'cut.trocar-lesson', buffer: file.buffer.subarray(0, -500) });
    await expect(tablet.getByRole('alert')).toContainText('cut.trocar-lesson cannot be read. It is cut off');
    await dropped(tablet, file);
    await expect(tablet.getByRole('heading', { name: 'Hook <work>' })).toBeVisible();
    const tap = (name) => tablet.getByRole('dialog').getByRole('button', { name }).first().tap();
    for (const name of ['Start', /\d Hook/, 'Calot']) await tap(name);
    await expectAccessible(tablet);
    await tap('Score my labels');
    await expect(tablet.getByRole('region', { name: 'Practice' })).toContainText('67% overlap');
    await tap('Go on');
    await expect(question(tablet)).toContainText('Point at');
    await stage(tablet).tap();
    await expect(question(tablet).getByRole('status')).toHaveText('Right.');
    await tap('Go on');
    for (const name of [/\d Hook/, 'Check']) await tap(name);
    await expect(question(tablet).getByRole('status')).toHaveText('Not quite. The answer: Grasper, Hook.');
    await expectAccessible(tablet);
    for (const name of ['Go on', 'Calot']) await tap(name);
    await expect(stage(tablet)).toHaveAttribute('data-marks', '1');
    for (let step = 0; step < 4; step++) await tap('Next');
    await reached(tablet, 'hold');
    await tap('Next');
    await expect(tablet.getByRole('heading', { name: 'Your score: 2.67 of 4' })).toBeVisible();
    await expectAccessible(tablet);
    await tablet.getByLabel('Your name').fill('Seat 4');
    const score = await downloadedBy(tablet, () => tap('Export for the teacher'));
    expect(
      String(score.buffer)
        .replace(/^.*Seat 4,[\d-]{10},First & only,/gm, '')
        .split('\n')
        .slice(1, -1),
    ).toEqual([
      'Label the clip,"Grasper 0%, Hook 100%, Calot triangle dissection 100%",,0.67',
      'Point at the middle.,The outlined place,The outlined place,1',
      'Which tools are in view?,Hook,"Grasper, Hook",0',
      'Which phase is this?,Calot triangle dissection,Calot triangle dissection,1',
    ]);
    await profile.close();
  });
});

/** What the video on the stage shows, once it is on `frame`. */
async function seenAt(page, frame) {
  await expect(stage(page)).toHaveAttribute('data-frame', String(frame));
  await page.waitForFunction(
    () => document.querySelector('video').readyState > 1 && !document.querySelector('video').seeking,
  );
  const bytes = await page.locator('video').evaluate(async (video) => {
    const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
    canvas.getContext('2d').drawImage(video, 0, 0);
    return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  });
  return seenIn(page, bytes);
}

async function seenOn(page, frame) {
  await page.getByLabel('Place in the clip').fill(String(frame));
  await press(page, 'Escape');
  return seenAt(page, frame);
}

test("a clip is de-identified and exact, takes on its case's later masks, and outlives the case", async ({
  app: page,
  browser,
}, info) => {
  page.on('dialog', (dialog) => dialog.accept('PLANTED title'));
  const path = info.outputPath('PLANTED.mp4');
  writeFileSync(path, readFileSync(fixture('named.mp4')));
  await annotate(page, path);
  await page.getByRole('button', { name: 'Rename' }).click();
  await stepTo(page, 225);
  await press(page, 'i', ...Array(4).fill('Shift+ArrowRight'), 'o', 'Shift+A');
  // The cutting goes on without the case.
  await toLibrary(page);
  await button(page, 'Teach').click();
  expect(await seenOn(page, 5)).toMatchObject({ number: 230, sharp: true, marginText: false, circleText: true });
  expect(await seenOn(page, 80)).toMatchObject({ sharp: false, marginText: false });

  await seenOn(page, 10);
  await press(page, 'i');
  await expect(page.getByLabel('Place in the clip')).toHaveAttribute('max', '90');
  expect(await seenOn(page, 13)).toMatchObject({ number: 248 });
  await press(page, 'q');

  await pick(page, path);
  await settledOn(page, 325);
  await stepTo(page, 235);
  await press(page, 'Escape', 'i', 'f', 'f', 'o', 'Shift+O', 'Shift+T');
  await button(page, 'Add a mask').click();
  for (const [side, percent] of Object.entries({ bottom: 87, top: 73, right: 63, left: 38 }))
    await page.getByLabel(`Mask 1: ${side}`).fill(String(percent));
  await press(page, 'Escape');
  await toLibrary(page);
  await library(page)
    .getByRole('button', { name: /^Delete/ })
    .click();
  await expect(library(page).getByText('PLANTED title')).toHaveCount(0);

  await button(page, 'Teach').click();
  await button(page, 'Present').click();
  await reached(page, 'title');
  await press(page, 'PageDown');
  await reached(page, 'hold');
  expect(await seenAt(page, 13)).toMatchObject({ number: 248, sharp: true, circleText: false });
  await press(page, 'Escape');
  expect([(await seenOn(page, 2)).sharp, (await seenOn(page, 3)).sharp]).toEqual([false, true]);

  await button(page, 'Export…').click();
  const entries = unzipSync((await confirmed(page)).buffer);
  expect(Object.keys(entries).map((name) => name.replace(/.*\./, ''))).toEqual([
    'json',
    'sha256',
    'mp4',
    'jpg',
    'heat',
  ]);
  expect(Object.values(entries).filter((bytes) => strFromU8(bytes, true).includes('PLANTED'))).toEqual([]);
  expect(JSON.parse(strFromU8(entries['lesson.json'])).clips[0]).not.toHaveProperty('origin');

  const backup = await downloadedBy(page, () => caseMenu(page, 'Back up the library'));
  const profile = await browser.newContext();
  const other = await profile.newPage();
  await other.goto(process.env.APP_URL);
  await button(other, 'Teach').click();
  await expect(other.getByRole('heading', { name: 'Make a lesson' })).toBeVisible();
  await expectAccessible(other);
  await dropped(other, backup);
  expect(await seenOn(other, 13)).toMatchObject({ number: 248, circleText: false });
  await profile.close();
});
