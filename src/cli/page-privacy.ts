/** The headless page's part in writing pictures for other eyes. */
import { proxy } from 'comlink';
import { at } from '../case/arrays';
import type { Mask } from '../case/document';
import type { FrameTable } from '../case/frame-table';
import type { Run } from '../case/lanes';
import { ALL_SAFEGUARDS, concealmentOf } from '../privacy/concealment';
import { penFor } from '../privacy/pen';
import { blocksLacking, framesOfBlock, newScreening, withBlock } from '../privacy/screening';
import { STRIP_WIDTH, stripOf, warningsOf } from '../privacy/strip';
import type { Source } from '../video/recording';
import { startPrivacyWorker } from '../workers/start';

export interface Leaving {
  table: FrameTable;
  frames: number[];
  /** The case's out-of-body lane. */
  decided: readonly Run[];
  masks: readonly Mask[];
  /** A person has looked at the strip. */
  checked: boolean;
}

/** The share that is screened, or a picture. The strip has no frame. */
export type LeavingNews = number | { frame?: number; image: Uint8Array };

const COLUMNS = 6;

async function emit(frame: number | undefined, image: Blob): Promise<void> {
  await window.emit({ frame, image: new Uint8Array(await image.arrayBuffer()) });
}

function sheetOf(strip: readonly { frame: number; image: ImageBitmap }[]): Promise<Blob> {
  const { width, height } = at(strip, 0).image;
  const pen = penFor(Math.min(COLUMNS, strip.length) * width, Math.ceil(strip.length / COLUMNS) * (height + 20));
  Object.assign(pen, { font: '14px sans-serif', fillStyle: '#fff' });
  strip.forEach(({ frame, image }, place) => {
    const [x, y] = [(place % COLUMNS) * width, Math.floor(place / COLUMNS) * (height + 20)];
    pen.drawImage(image, x, y);
    pen.fillText(`Frame ${frame}`, x + 4, y + height + 15);
  });
  return pen.canvas.convertToBlob();
}

/** Emits the frames de-identified or, until that is checked, only their strip. Gives the warnings. */
export async function emitConcealed(
  source: Source,
  { table, frames, decided, masks, checked }: Leaving,
): Promise<string[]> {
  const worker = startPrivacyWorker(reportError.bind(window));
  await worker.use(source);
  let screening = newScreening(table);
  const lacking = blocksLacking(screening, frames);
  for (const [done, index] of lacking.entries()) {
    screening = withBlock(screening, index, await worker.screen(framesOfBlock(screening, index)));
    await window.emit((done + 1) / lacking.length);
  }
  const concealment = concealmentOf(screening, decided, masks);
  if (checked) await worker.images(frames, { concealment }, { type: 'image/jpeg' }, proxy(emit));
  else {
    const strip: { frame: number; image: ImageBitmap }[] = [];
    const take = async (frame: number, image: Blob): Promise<number> =>
      strip.push({ frame, image: await createImageBitmap(image) });
    await worker.images(
      stripOf(frames, screening, concealment),
      { concealment },
      { type: 'image/png', width: STRIP_WIDTH },
      proxy(take),
    );
    await emit(undefined, await sheetOf(strip));
  }
  return warningsOf(frames, concealment, ALL_SAFEGUARDS);
}
