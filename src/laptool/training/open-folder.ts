import { messageOf } from '../../case/errors';
import { caseFromFiles } from '../../formats/convert';
import { type Entry, labelImages, type Pairing, pairFiles } from '../../formats/data-folder';
import { readLabelFile } from '../../formats/read';
import { seriesFingerprint } from '../../sources/image-series';
import { fingerprint } from '../../video/fingerprint';
import { openRecording } from '../../video/open';
import type { Source } from '../../video/recording';
import type { LabelledCase } from './examples';

export type SourcedCase = LabelledCase & { source: Source };

async function openPairing({ title, kind, recording, labels }: Pairing<File>): Promise<SourcedCase> {
  const files = recording.map(({ file }) => file);
  const read = await Promise.all(labels.map(({ file, path }) => readLabelFile(file, path)));
  if (kind === 'images') {
    const { sheet } = caseFromFiles(read, {});
    const countsSeconds = read.every(({ format }) => format === 'CholecT50');
    const { table, lanes } = labelImages(
      recording.map(({ path }) => path),
      sheet,
      countsSeconds,
      title,
    );
    const mark = await seriesFingerprint(files);
    // The source's own rate is not used: `table` has each image's time.
    return { title, fingerprint: mark, table, labels: sheet.labels, lanes, source: { kind, files, rate: 1 } };
  }
  const [video, mark] = await Promise.all([openRecording({ kind, files }), fingerprint(files)]);
  video.close();
  const { table, width, height } = video;
  const facts = { fingerprint: mark, kind: 'file', width, height, duration: table.duration } as const;
  const { sheet } = caseFromFiles(read, { video: { table, recording: facts } });
  return { title, fingerprint: mark, table, labels: sheet.labels, lanes: sheet.lanes, source: { kind, files } };
}

export async function openFolder(
  entries: readonly Entry<File>[],
  progressed: (share: number) => unknown,
): Promise<{ cases: SourcedCase[]; remarks: string[] }> {
  const { pairings, remarks } = pairFiles(entries);
  const cases: SourcedCase[] = [];
  for (const pairing of pairings) {
    cases.push(
      await openPairing(pairing).catch((cause: unknown) => {
        throw messageOf(cause).includes(pairing.title)
          ? cause
          : new Error(`${pairing.title}: ${messageOf(cause)}`, { cause });
      }),
    );
    await progressed(cases.length / pairings.length);
  }
  return { cases, remarks };
}
