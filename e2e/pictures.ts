import { readFile } from 'node:fs/promises';

export const confirmation = (page) => page.getByLabel('I have looked');

export async function downloadedBy(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
}

/** Confirms the strip of the picture export that is open, and gives what is written. */
export async function confirmed(page) {
  await confirmation(page).check();
  return downloadedBy(page, () => page.getByRole('button', { name: 'Export', exact: true }).click());
}

/** What shows of a picture of named.mp4. Each part is its lightest green less its darkest. */
export function seenIn(page, bytes) {
  return page.evaluate(async (given) => {
    const pen = new OffscreenCanvas(256, 144).getContext('2d');
    pen.drawImage(await createImageBitmap(new Blob([given])), 0, 0);
    const greens = (...box) => pen.getImageData(...box).data.filter((_, index) => index % 4 === 1);
    const contrast = (...box) => Math.max(...greens(...box)) - Math.min(...greens(...box));
    return {
      marginText: Math.max(...greens(0, 0, 48, 14), ...greens(208, 130, 48, 14)) > 40,
      circleText: Math.max(...greens(106, 110, 46, 10)) > 200,
      sharp: contrast(120, 32, 8, 8) > 20,
      // The rim's inside is whole.
      rim: Math.min(Math.max(...greens(48, 68, 4, 8)), Math.max(...greens(204, 68, 4, 8))) > 30,
      number: [0, 1, 2, 3, 4, 5, 6, 7].reduce(
        (sum, bit) => sum + (Number(greens(100 + 8 * bit, 72, 1, 1)[0] > 128) << bit),
        0,
      ),
    };
  }, new Uint8Array(bytes));
}
