/** The operative summary of the open case, as it would be saved. */
import { proxy } from 'comlink';
import { itemAt } from '../../case/intervals';
import { ALL_SAFEGUARDS } from '../../privacy/concealment';
import { warningsOf } from '../../privacy/strip';
import { rankingOf } from '../../review/standing';
import { STILL_WIDTH, stillFrames, writeSummary } from '../../review/summary';
import type { Progress } from '../../storage/backup';
import { download, stemOf } from '../exporting';
import { concealmentIn, privacyWorker, screenFor } from '../screening';
import { hasPictures } from '../selectors';
import { type OpenCase, useApp } from '../store';
import { chronicleIn } from './moments';

export interface SummaryDraft {
  html: string;
  stills: { frame: number; image: Blob }[];
  warnings: string[];
  isStartInDoubt?: boolean;
}

export async function draftSummary(current: OpenCase, withStills: boolean, progress: Progress): Promise<SummaryDraft> {
  const state = useApp.getState();
  const summarised = {
    title: current.title,
    table: current.table,
    chronicle: chronicleIn(state, current),
    safety: state.history.document.safety[0],
    isChecked: state.workflow?.chapters.some((phase) => phase >= 0) ?? false,
  };
  const warnings =
    state.proposals && state.proposals.share < 1 ? ['The analysis is not finished, so this has gaps.'] : [];
  const frames = withStills && hasPictures(state) ? stillFrames(summarised) : [];
  const stills = new Map<number, Uint8Array<ArrayBuffer>>();
  if (frames.length > 0) {
    const concealment = concealmentIn(state, await screenFor(frames, progress));
    const take = async (frame: number, image: Blob): Promise<unknown> =>
      stills.set(frame, new Uint8Array(await image.arrayBuffer()));
    await privacyWorker.images(frames, { concealment }, { type: 'image/jpeg', width: STILL_WIDTH }, proxy(take));
    warnings.push(...warningsOf(frames, concealment, ALL_SAFEGUARDS));
    if (frames.some((frame) => itemAt(concealment.blurred, frame)))
      warnings.push(
        'A still is blurred, as a view outside the body. If it is inside, correct the Out of body lane in Annotate.',
      );
  }
  return {
    html: writeSummary(summarised, stills),
    stills: [...stills].map(([frame, jpeg]) => ({ frame, image: new Blob([jpeg]) })),
    warnings,
    isStartInDoubt: rankingOf(summarised.chronicle).isStartInDoubt,
  };
}

export const saveSummary = ({ title }: OpenCase, { html }: SummaryDraft): void =>
  download(`${stemOf(title)}-summary.html`, html);
