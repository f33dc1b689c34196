import { existsSync, rmSync, statSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { median } from '../src/case/numbers';
import { ffmpeg, hasFfmpeg } from './ffmpeg';
import { openInApp } from './playback';
import { inProfile, megabytesOf } from './profile';
import { printTable } from './report';
import { timeToFrame } from './seeking';

const PASSES = 4;
const STOPS = 8;
const OVER_4_GB = ['-fs', String(4.4e9)];
const HD = ['-t', '4', '-s', '1920x1080', '-g', '25', '-b:v', '20M'];
const H264 = [...HD, '-c:v', 'libx264', '-preset', 'veryfast'];

/** How each file's clip is encoded, and where the copies of it stop. */
const FILES: Record<string, [encoding: string[], limit: string[]]> = {
  'three-hours.mp4': [
    ['-c', 'copy'],
    ['-t', '10800'],
  ],
  'h264.mp4': [H264, OVER_4_GB],
  'hevc.mp4': [[...HD, '-c:v', 'libx265', '-preset', 'ultrafast', '-x265-params', 'log-level=none'], OVER_4_GB],
  'h264.m2ts': [H264, OVER_4_GB],
  'mpeg2.mpg': [[...HD, '-c:v', 'mpeg2video', '-bf', '2'], OVER_4_GB],
};

function make(path: string, video: string, [encoding, limit]: [string[], string[]]): void {
  const clip = '.cache/big-clip.mp4';
  ffmpeg('-i', video, '-an', ...encoding, clip);
  ffmpeg('-stream_loop', '-1', '-i', clip, '-c', 'copy', ...limit, path);
}

/** Drags the playhead from end to end, resting at each stop until its frame shows. Returns the waits. */
async function scrub(page: Page, pass: number): Promise<number[]> {
  const { x = 0, y = 0, width = 0 } = (await page.getByRole('slider', { name: 'Timeline' }).boundingBox()) ?? {};
  const waits: number[] = [];
  for (let stop = 0; stop < STOPS; stop++) {
    const taken = await timeToFrame(page, stop === 0 ? 'pointerdown' : 'pointermove');
    // Each pass stops at other frames, so that no cache can answer.
    await page.mouse.move(x + (width * (stop + (pass + 1) / (PASSES + 1))) / STOPS, y + 8);
    if (stop === 0) await page.mouse.down();
    waits.push(await taken());
  }
  await page.mouse.up();
  return waits;
}

async function measure(
  browser: Browser,
  page: Page,
  appUrl: string,
  path: string,
): Promise<Record<string, string | number>> {
  await openInApp(page, appUrl, [path]);
  const started = performance.now();
  const secondsUntil = async (selector: string): Promise<string> => {
    await page.waitForFunction((wanted) => document.querySelector(wanted), selector, { timeout: 0 });
    return `${((performance.now() - started) / 1000).toFixed(1)} s`;
  };
  const first = await secondsUntil('.picture[data-frame="0"], .opening-preview img');
  const ready = await secondsUntil('.picture[data-frame="0"]');
  const frames = Number(await page.getByRole('slider', { name: 'Timeline' }).getAttribute('aria-valuemax')) + 1;
  const [waits, memory]: [number[], number[]] = [[], []];
  for (let pass = 0; pass < PASSES; pass++) {
    waits.push(...(await scrub(page, pass)));
    memory.push(await megabytesOf(browser));
  }
  return {
    GB: (statSync(path).size / 1e9).toFixed(1),
    Frames: frames,
    'First frame': first,
    'Ready to seek': ready,
    'Median seek': `${median(waits).toFixed(0)} ms`,
    'MB after each pass': memory.join(', '),
  };
}

/** First openings in a fresh browser, and scrubbing while the case is analysed. One file is on disk at a time. */
export async function bigFiles(appUrl: string, video: string, names = Object.keys(FILES)): Promise<void> {
  if (!hasFfmpeg('the big files')) return;
  const rows = [];
  for (const [name, recipe] of Object.entries(FILES).filter(([each]) => names.includes(each))) {
    const path = `.cache/big-${name}`;
    if (!existsSync(path)) make(path, video, recipe);
    rows.push({
      File: name,
      ...(await inProfile((browser, page) => measure(browser, page, appUrl, path)).finally(() => rmSync(path))),
    });
  }
  printTable('Big files', rows);
}
