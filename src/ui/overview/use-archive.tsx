import { type ReactElement, useEffect, useState } from 'react';
import { report } from '../../state/notices';
import { useArchive, watchArchive } from '../../state/review/archive';
import { counted } from '../common/format';

/** What `ask` gives of the library, asked again as more of it is read. Without it, the library is left alone. */
export function useFromArchive<Result>(
  ask: (() => Promise<Result>) | undefined,
): { result: Result; ask: unknown } | undefined {
  const [answer, setAnswer] = useState<{ result: Result; ask: unknown }>();
  const backlog = useArchive((state) => state.backlog);
  const isWanted = ask !== undefined;
  useEffect(() => (isWanted ? watchArchive() : undefined), [isWanted]);
  useEffect(() => {
    let isLatest = true;
    if (backlog) ask?.().then((result) => isLatest && setAnswer({ result, ask }), report);
    return () => {
      isLatest = false;
    };
  }, [ask, backlog]);
  return answer;
}

/** Says so while an answer still lacks some cases. */
export function ArchiveStatus(): ReactElement {
  const backlog = useArchive((state) => state.backlog);
  const { unread = 0, unphased = 0, damaged = [] } = backlog ?? {};
  const doing = !backlog
    ? 'Reading the library…'
    : unread > 0
      ? `Reading the library: ${counted(unread, 'case')} to go.`
      : unphased > 0 && `Finding phases and unusual moments: ${counted(unphased, 'case')} to go.`;
  return (
    <span className="quiet small archive-status" role="status" aria-busy={Boolean(doing)}>
      {doing} {damaged.length > 0 && `Left out, as they cannot be read: ${damaged.join(', ')}.`}
    </span>
  );
}
