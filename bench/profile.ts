import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { findBrowser } from '../src/cli/browser';

/** As users have it: with its cache and database on disk, and not in memory as a private window's are. */
export async function inProfile<Result>(job: (browser: Browser, page: Page) => Promise<Result>): Promise<Result> {
  const profile = await mkdtemp(join(tmpdir(), 'trocar-'));
  const context = await chromium.launchPersistentContext(profile, { executablePath: findBrowser() });
  try {
    return await job(context.browser() as Browser, await context.newPage());
  } finally {
    await context.close();
    await rm(profile, { recursive: true });
  }
}

/** Of all the browser's processes, with shared pages counted once. Linux only. */
export async function megabytesOf(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo').finally(() => session.detach());
  const reports = await Promise.all(
    processInfo.map(({ id }) => readFile(`/proc/${id}/smaps_rollup`, 'utf8').catch(() => '')),
  );
  return Math.round(reports.reduce((sum, report) => sum + Number(/^Pss:\s+(\d+)/m.exec(report)?.[1] ?? 0), 0) / 1000);
}
