/** What is written down while a live source is recorded. It counts in seconds, since the frames are not yet known. */
import { z } from 'zod';
import { grouped } from '../case/arrays';
import { type CaseDocument, FIRST_SET, withLane } from '../case/document';
import { putNote } from '../case/document-edits';
import { type FrameTable, frameAt, nearestEdge, timeOf } from '../case/frame-table';
import { oneFrame } from '../case/intervals';
import { paint } from '../case/lane-edits';
import { Proposals } from '../case/proposals';
import type { CaseFile } from '../formats/case-file';
import { documentSchema } from '../formats/schemas';
import { slotAt } from './clock';

const resultSchema = z.object({
  slot: z.int(),
  scores: z.array(z.number()),
  present: z.array(z.boolean()),
  unfamiliar: z.boolean().optional(),
});

export const entrySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('start'), document: documentSchema }),
  /** From `time` on, the lane has `value`. With none, it is unreviewed again. */
  z.object({ kind: z.literal('mark'), time: z.number(), lane: z.string(), value: z.string().optional() }),
  z.object({ kind: z.literal('note'), time: z.number(), text: z.string() }),
  /** Their slots are the clock's. */
  z.object({
    kind: z.literal('results'),
    model: z.string(),
    tools: z.array(z.string()),
    results: z.array(resultSchema),
  }),
]);

export type Entry = Exclude<z.infer<typeof entrySchema>, { kind: 'start' }> | { kind: 'start'; document: CaseDocument };

const ofKind = <Kind extends Entry['kind']>(entries: readonly Entry[], kind: Kind): (Entry & { kind: Kind })[] =>
  entries.filter((entry): entry is Entry & { kind: Kind } => entry.kind === kind);

/** What is still marked runs to the end. A mark or note after the last frame that was kept goes on that frame. */
export function journalDocument(entries: readonly Entry[], table: FrameTable): CaseDocument | undefined {
  let document = ofKind(entries, 'start')[0]?.document;
  if (!document) return undefined;
  for (const [lane, marks] of grouped(ofKind(entries, 'mark'), (mark) => mark.lane)) {
    for (const [index, { time, value }] of marks.entries()) {
      if (value === undefined) continue;
      const start = Math.min(nearestEdge(table, time), table.times.length - 1);
      const end = Math.max(start + 1, nearestEdge(table, marks[index + 1]?.time ?? table.duration));
      document = withLane(document, FIRST_SET, lane, (runs) => paint(runs, { start, end }, value));
    }
  }
  return ofKind(entries, 'note').reduce(
    (noted, { time, text }) =>
      putNote(noted, {
        ...oneFrame(Math.min(nearestEdge(table, time), frameAt(table, Infinity))),
        id: crypto.randomUUID(),
        text,
      }),
    document,
  );
}

/** The live results on the recording's own grid, so that only what they missed is analysed afterwards. */
export function journalAnalyses(entries: readonly Entry[], table: FrameTable): CaseFile['analyses'] {
  return [...grouped(ofKind(entries, 'results'), ({ model }) => model)].map(([model, batches]) => {
    const proposals = new Proposals(table, batches[0]?.tools ?? []);
    const results = new Map(batches.flatMap((batch) => batch.results).map((result) => [result.slot, result]));
    // The last is left open: the analysis that finishes a case is the one that smooths it.
    for (const [slot, frame] of proposals.grid.frames.slice(0, -1).entries()) {
      const result = results.get(slotAt(timeOf(table, frame)));
      if (result) proposals.add({ ...result, slot });
    }
    return { model, ...proposals.analysis };
  });
}
