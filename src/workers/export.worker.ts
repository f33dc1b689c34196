import { expose, type Remote } from 'comlink';
import { type Analysis, Proposals } from '../case/proposals';
import type { Sheet } from '../formats/model';
import { FORMATS, type FormatName } from '../formats/write';

function write(format: FormatName, sheet: Omit<Sheet, 'proposals'>, analysis?: Analysis): Blob {
  return new Blob([
    FORMATS[format].write({ ...sheet, proposals: analysis && Proposals.stored(sheet.table, analysis) }),
  ]);
}

export type ExportWorker = Remote<typeof write>;

expose(write);
