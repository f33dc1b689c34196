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
