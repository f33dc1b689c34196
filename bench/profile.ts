import { mkdtemp, rm } from 'node:fs/promises';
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
