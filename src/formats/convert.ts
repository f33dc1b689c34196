import { at } from '../case/arrays';
import { type CaseDocument, FIRST_SET, labellingOf, newDocument } from '../case/document';
import { type FrameTable, MAX_FRAMES, steadyTable } from '../case/frame-table';
import { CHOLECYSTECTOMY, PRESETS } from '../case/presets';
import { Proposals } from '../case/proposals';
import { findLabel, type Label, nameKey, ofKind } from '../case/vocabulary';
import type { CaseFile } from './case-file';
import { checkFrameTimes, distinctLabels, importLabels } from './import';
import type { Found, Sheet } from './model';
import type { LabelFile } from './read';

const USUAL_RATE = 25;
// Formats that want a picture size get Cholec80's when there is no video to ask.
const USUAL_SIZE = { width: 854, height: 480 };

export interface ConvertOptions {
  fps?: number;
  part?: string;
  video?: Pick<CaseFile, 'table' | 'recording'>;
  /** Keep all of the preset's labels, and not only those that the files name. */
  wholePreset?: boolean;
}

export interface Converted {
  whole: CaseFile;
  sheet: Sheet;
  remarks: string[];
}

function choosePart({ name, parts }: LabelFile, wanted: string | undefined, remarks: string[]): Found {
  if (parts.length === 1) return at(parts, 0);
  const names = parts.map(({ part }) => `"${part}"`).join(', ');
  const chosen = wanted === undefined ? parts[0] : parts.find(({ part }) => part === wanted);
  if (!chosen) throw new Error(`${name} has no part "${wanted}". It has ${names}.`);
  if (wanted === undefined) remarks.push(`${name} holds ${names}. The first was taken; --part chooses another.`);
  return chosen;
}

/** With no video, the case has a steady rate and ends with its last label. */
function impliedTable(founds: readonly Found[], rate: number): FrameTable {
  let frames = 1;
  for (const { unit, rate: own, spans, notes = [], moments = [], length = 0 } of founds) {
    const scale = { frames: 1, seconds: rate, ticks: rate / (own ?? rate) }[unit];
    frames = Math.max(frames, length);
    for (const { start, end } of [...spans, ...notes, ...moments])
      frames = Math.max(frames, Math.round(start * scale) + 1, Math.round(end * scale));
  }
  if (!(frames <= MAX_FRAMES)) throw new Error(`The labels run to frame ${frames}, past the limit of ${MAX_FRAMES}.`);
  return steadyTable(frames, rate);
}

/** The preset's labels that the files name, in its order. One of its tools brings them all, unless a table lists its own. */
function presetLabels(founds: readonly Found[]): Label[] {
  const named = new Set(distinctLabels(founds).map(({ name }) => nameKey(name)));
  const impliesAll = distinctLabels(founds.filter(({ explicit }) => !explicit)).some(({ name }) =>
    findLabel(ofKind(CHOLECYSTECTOMY, 'tool'), name),
  );
  return CHOLECYSTECTOMY.filter(({ name, kind }) => named.has(nameKey(name)) || (impliesAll && kind === 'tool'));
}

function startingDocument(founds: readonly Found[], wholePreset: boolean): CaseDocument {
  const named = distinctLabels(founds);
  const { labels, terms } = PRESETS.Cataract;
  const isCataract = named.filter(({ name }) => findLabel(labels, name)).length > named.length / 2;
  if (isCataract) return newDocument(wholePreset ? labels : [], terms);
  const known = presetLabels(founds);
  return newDocument(wholePreset && known.length > 0 ? CHOLECYSTECTOMY : known);
}

/** One case from its label files, with no questions asked: unknown names are added as they are. */
export function caseFromFiles(
  files: readonly LabelFile[],
  { fps, part, video, wholePreset = false }: ConvertOptions,
): Converted {
  const remarks: string[] = [];
  const chosen = files.map((file) => ({ file, found: choosePart(file, part, remarks) }));
  for (const { file, found } of chosen)
    remarks.push(...(found.remarks ?? []).map((remark) => `${file.name}: ${remark}`));
  const base = chosen.find(({ file }) => file.whole);
  const stored = base?.file.whole;
  if (stored?.recording.fingerprint && video && stored.recording.fingerprint !== video.recording.fingerprint) {
    throw new Error(`${base?.file.name} belongs to another recording.`);
  }
  const founds = chosen
    .filter((each) => each !== base)
    .map(({ file, found }) => {
      if (found.unit === 'ticks' && !found.rate && !fps) {
        throw new Error(
          `${file.name} does not say which frame rate its Label Studio project used. Give it with --fps; Label Studio's default is 24.`,
        );
      }
      return found.unit === 'ticks' ? { ...found, rate: found.rate ?? fps } : found;
    });

  const known = video ?? stored;
  const rate = fps ?? founds.find((found) => found.rate)?.rate;
  if (!known && !rate) remarks.push(`Taken to be ${USUAL_RATE} fps; --fps or --video says otherwise.`);
  const table = known?.table ?? impliedTable(founds, rate ?? USUAL_RATE);
  for (const found of founds.filter(({ frameTimes }) => frameTimes?.length))
    checkFrameTimes(found, known || fps ? table : impliedTable(founds, found.rate ?? USUAL_RATE));

  const set = stored?.document.sets[base?.file.parts.indexOf(base.found) ?? 0]?.id ?? FIRST_SET;
  const start = stored?.document ?? startingDocument(founds, wholePreset);
  const { document, remarks: more } = importLabels(start, founds, { set, table, silenceIsAbsence: true });
  const recording = known?.recording ?? { fingerprint: '', kind: 'file', ...USUAL_SIZE, duration: table.duration };
  const { title = 'Converted labels', analyses = [] } = stored ?? {};
  const analysis = analyses.at(-1);
  const proposals = analysis && Proposals.stored(table, analysis);
  return {
    whole: { title, recording, table, document, analyses },
    sheet: {
      ...recording,
      title: stored?.title,
      table,
      ...labellingOf(document, set),
      notes: document.notes,
      proposals,
    },
    remarks: [...remarks, ...more],
  };
}
