/** `trocar report` and `trocar figures`. */
import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { at, grouped } from '../case/arrays';
import { frameCount } from '../case/intervals';
import { PHASE_LANE, runsOf } from '../case/lanes';
import { type ConvertOptions, caseFromFiles } from '../formats/convert';
import { caseNameOf, entriesNamed, labelGroups, naturalOrder } from '../formats/data-folder';
import type { Sheet } from '../formats/model';
import { LABEL_FILE } from '../formats/read';
import { chronicleOf } from '../review/chronicle';
import { writeFigures } from '../review/figure-words';
import { type PhaseReader, withPhases } from '../review/phase-reading';
import { rankingOf } from '../review/standing';
import { stillFrames, writeSummary } from '../review/summary';
import { takeConcealed } from './concealed';
import { describeVideo, readLabels } from './convert';
import { fail, note, showProgress } from './output';
import { withModel } from './phases';
import { entriesIn } from './train';

interface Options extends Pick<ConvertOptions, 'fps' | 'part'> {
  /** A file, "starter", or false for none. */
  model: string | false;
}

function withReader<Result>(model: string, job: (reader: PhaseReader) => Promise<Result>): Promise<Result> {
  return withModel(model, [], async (headless, ownModel) =>
    job({
      facts: await headless.call('startPhases', { ownModel }),
      outline: (operation) => headless.call('outline', JSON.stringify(operation)),
    }),
  );
}

export async function report(
  paths: string[],
  { model, video, out, checked, ...options }: Options & { video?: string; out?: string; checked?: boolean },
): Promise<void> {
  const files = await Promise.all(paths.map(readLabels));
  const described = video ? await describeVideo(video) : undefined;
  const { whole, sheet, remarks } = caseFromFiles(files, { ...options, video: described, wholePreset: true });
  for (const remark of remarks) note(remark);
  const { outline, ...phased } = model
    ? await withReader(model, (reader) => withPhases(sheet, reader))
    : { ...sheet, outline: undefined };
  const summarised = {
    ...phased,
    chronicle: chronicleOf(phased, outline?.flags),
    safety: whole.document.safety[0],
    isChecked: outline !== undefined,
  };
  const [frames, stills] = [stillFrames(summarised), new Map<number, Uint8Array>()];
  if (video && frames.length > 0) {
    const strip = `${out?.replace(/\.html?$/i, '') ?? 'summary'}-strip.png`;
    await takeConcealed(whole, { video, frames, strip, checked }, (frame, image) => stills.set(frame, image));
  }
  const html = writeSummary(summarised, stills);
  if (out) await writeFileAtomic(out, html);
  else process.stdout.write(html);
}

async function labelFilesIn(path: string): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
  const found = entriesNamed(await entriesIn(path), LABEL_FILE).map(({ file }) => file);
  if (found.length === 0) throw new Error(`${path} has no label files.`);
  return found;
}

/** Of files that are named alike. A case file is a case by itself, and so is each folder if a name comes twice. */
function casesIn(paths: string[]): { name: string; group: string[] }[] {
  const hasTwins = new Set(paths.map((path) => basename(path))).size < paths.length;
  const groups = grouped(paths, (path) => (/\.trocar$/i.test(path) ? path : hasTwins ? dirname(path) : ''));
  return [...groups.values()].map((group) => {
    const stem = caseNameOf(basename(at(group, 0)));
    return { group, name: hasTwins ? `${basename(dirname(at(group, 0)))}/${stem}` : stem };
  });
}

/** A bad case is reported, and the rest go on. */
export async function figures(inputs: string[], { model, ...options }: Options): Promise<void> {
  const paths = [...new Set((await Promise.all(inputs.map(labelFilesIn))).flat())].sort(naturalOrder);
  const groups = [...labelGroups(paths, (path) => path)].flatMap(([, group]) => casesIn(group));
  const rows: Parameters<typeof writeFigures>[0][number][] = [];
  const unphased: { place: number; title: string; sheet: Sheet }[] = [];
  for (const { name, group } of groups) {
    showProgress(`Case ${rows.length + 1} of ${groups.length}`);
    try {
      const { sheet } = caseFromFiles(await Promise.all(group.map(readLabels)), { ...options, wholePreset: true });
      const title = sheet.title ?? name;
      if (frameCount(runsOf(sheet.lanes, PHASE_LANE)) < sheet.table.times.length)
        unphased.push({ place: rows.length, title, sheet });
      rows.push({ title, ranking: rankingOf(chronicleOf(sheet)) });
    } catch (error) {
      fail(error, name);
    }
  }
  if (model && unphased.length > 0)
    await withReader(model, async (reader) => {
      for (const { place, title, sheet } of unphased)
        rows[place] = { title, ranking: rankingOf(chronicleOf(await withPhases(sheet, reader))) };
    });
  showProgress('');
  process.stdout.write(writeFigures(rows));
}
