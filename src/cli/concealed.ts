import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { OUTSIDE_KEY } from '../case/document';
import { runsOf } from '../case/lanes';
import type { CaseFile } from '../formats/case-file';
import { Headless } from './headless';
import { note, showProgress } from './output';
import type { LeavingNews } from './page-privacy';

interface Wanted {
  video: string;
  frames: number[];
  /** Where the strip goes. */
  strip: string;
  checked?: boolean;
}

/** Hands over a case's frames as de-identified JPEGs. Unless `checked`, it writes only the strip, for a person to look at, and fails. */
export async function takeConcealed(
  { table, document: { lanes, masks } }: CaseFile,
  { video, frames, strip, checked = false }: Wanted,
  take: (frame: number, image: Uint8Array) => unknown,
): Promise<void> {
  if (!checked) await mkdir(dirname(strip), { recursive: true });
  let done = 0;
  const hear = async (news: LeavingNews): Promise<void> => {
    if (typeof news === 'number') return showProgress(`Screening: ${Math.floor(100 * news)}%`);
    showProgress(`Writing: ${Math.floor((100 * done++) / frames.length)}%`);
    await (news.frame === undefined ? writeFile(strip, news.image) : take(news.frame, news.image));
  };
  const warnings = await Headless.use([], async (headless) => {
    await headless.choose([video]);
    return headless.call('concealed', { table, frames, decided: runsOf(lanes, OUTSIDE_KEY), masks, checked }, hear);
  });
  for (const warning of warnings) note(warning);
  if (!checked)
    throw new Error(
      `No frame is written yet. Look at ${strip}; if nothing in it identifies anyone, run this again with --checked. Masks and out-of-body spans come from a case file.`,
    );
}
