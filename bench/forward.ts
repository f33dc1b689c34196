import { launchBrowser } from '../src/cli/browser';
import { median, printTable, spread } from './report';

const ROUNDS = 7;

export async function forwardPass(pageUrl: string, flags: string[]): Promise<void> {
  const browser = await launchBrowser(flags);
  const page = await browser.newPage();
  await page.goto(pageUrl);
  const rows = [];
  for (const backbone of ['mobilenet-v3', 'inception-v1'] as const) {
    const { adapter, ours, stock, gap } = await page.evaluate((job) => window.bench.forward(job), {
      backbone,
      rounds: ROUNDS,
    });
    if (!(gap < 1e-3)) throw new Error(`The two ${backbone} outputs differ by ${gap}.`);
    rows.push({
      Backbone: backbone,
      Adapter: adapter,
      'Ours, ms': spread(ours, 1),
      'Stock tfjs, ms': spread(stock, 1),
      'Stock ÷ ours': (median(stock) / median(ours)).toFixed(1),
    });
  }
  await browser.close();
  printTable('Forward pass on WebGPU, batch 1, 224×224', rows);
}
