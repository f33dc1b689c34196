import { expose, type Remote } from 'comlink';
import type { PhaseFacts } from '../protoflow/facts';
import type { Chronicle } from '../review/chronicle';
import { writeFigures } from '../review/figure-words';
import { type Example, type Likeness, likeMoments } from '../review/likeness';
import { type Peer, peerOf } from '../review/peers';
import type { PhaseReader } from '../review/phase-reading';
import { type Answer, search } from '../review/search';
import { rankingOf } from '../review/standing';
import { Archive, type Backlog, type Readers } from '../storage/archive';

const archive = new Archive();

const api = {
  refresh: (
    readers: Readers,
    facts: PhaseFacts | undefined,
    outline: PhaseReader['outline'],
    tell: (backlog: Backlog) => unknown,
    only?: string,
  ): Promise<void> =>
    archive.refresh(readers, facts && { facts, outline: (operation) => outline(operation) }, tell, only),

  stop: (): void => archive.stop(),
  search: (query: string): Answer => search(archive.cases.values(), query),
  chronicle: (id: string): Chronicle | undefined => archive.cases.get(id)?.chronicle,

  /** The whole operations. */
  peers: (): Peer[] => [...archive.cases.values()].flatMap((each) => peerOf(each, rankingOf(each.chronicle)) ?? []),

  figures: (): string =>
    writeFigures(
      [...archive.cases.values()]
        .sort((a, b) => (a.date ?? 0) - (b.date ?? 0))
        .map(({ title, chronicle }) => ({ title, ranking: rankingOf(chronicle) })),
    ),

  /** Among the cases that `model` has read: another's embeddings lie in another space. */
  alike: (example: Example, model: string): Likeness[] =>
    likeMoments(
      [...archive.cases.values()].filter(({ readBy }) => readBy === model),
      example,
    ),
};

export type ArchiveWorker = Remote<typeof api>;

expose(api);
