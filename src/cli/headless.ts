import { stat } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { messageOf } from '../case/errors';
import { launchBrowser } from './browser';
import { showProgress } from './output';
import type { HeadlessApi } from './page';
import { APP_FOLDER } from './places';
import { serve } from './server';

type Method = keyof HeadlessApi;

/** The built app's workers, in a headless browser. */
export class Headless {
  /** A worker, the page or the browser has died, and no later call can succeed. */
  isBroken = false;
  private listener: (result: never) => unknown = () => {};
  private readonly crashed: Promise<never>;

  private constructor(private readonly page: Page) {
    this.crashed = new Promise((_, reject) => {
      const broke = (error: Error): void => {
        this.isBroken = true;
        reject(error);
      };
      const stopped = (): void => broke(new Error('The browser stopped. It may have run out of memory.'));
      page.on('pageerror', broke).on('crash', stopped).on('close', stopped);
    });
    this.crashed.catch(() => {});
  }

  static async use<Result>(flags: string[], job: (headless: Headless) => Promise<Result>): Promise<Result> {
    const browser = await launchBrowser(flags);
    const { url, server } = await serve(APP_FOLDER);
    try {
      const page = await browser.newPage();
      const headless = new Headless(page);
      await page.exposeFunction('emit', (result: never) => headless.listener(result));
      await page.exposeFunction('counted', (share: number) =>
        showProgress(`Counting frames: ${Math.floor(100 * share)}%`),
      );
      await page.goto(`${url}headless.html`);
      return await job(headless);
    } finally {
      showProgress('');
      await browser.close();
      server.close();
    }
  }

  /** Hands files to the page, which reads them from disk as it needs to. */
  async choose(paths: string[]): Promise<void> {
    for (const path of paths) {
      const found = await stat(path).catch(() => undefined);
      if (!found?.isFile()) throw new Error(`${path} ${found ? 'is not a file' : 'does not exist'}.`);
    }
    await this.answerTo(this.page.setInputFiles('input', paths, { timeout: 0 }));
  }

  /** Chooses a model's file, and says so. The starter needs none. */
  async chooseModel(model: string): Promise<boolean> {
    if (model !== 'starter') await this.choose([model]);
    return model !== 'starter';
  }

  call<Name extends Method>(
    name: Name,
    argument?: Parameters<HeadlessApi[Name]>[0],
    listener: (result: never) => unknown = () => {},
  ): Promise<Awaited<ReturnType<HeadlessApi[Name]>>> {
    this.listener = listener;
    const called = this.page.evaluate(([method, given]): unknown => window.trocar[method](given as never), [
      name as Method,
      argument as unknown,
    ] as const);
    return this.answerTo(called) as Promise<Awaited<ReturnType<HeadlessApi[Name]>>>;
  }

  private async answerTo<Result>(asked: Promise<Result>): Promise<Result> {
    try {
      return await Promise.race([this.crashed, asked]);
    } catch (cause) {
      // Playwright puts its own call before the message, and the page's stack after it.
      throw new Error(messageOf(cause).replace(/^page\.evaluate: (\w*Error: )?|\n.*/gs, ''), { cause });
    }
  }
}
