import {
  Check,
  CheckCheck,
  CircleHelp,
  Merge,
  MessageSquarePlus,
  Plus,
  Redo2,
  Repeat,
  Scissors,
  SearchCheck,
  Undo2,
  X,
} from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { lanesOf, reviewedSpans } from '../../case/document';
import { secondsCovered } from '../../case/frame-table';
import { gaps } from '../../case/intervals';
import { COMMANDS } from '../../state/commands';
import { activeSet, isBlind } from '../../state/selectors';
import { type OpenCase, useApp } from '../../state/store';
import { CommandButton } from '../common/command-button';
import { clockTime } from '../common/format';

function Reviewed({ current: { table } }: { current: OpenCase }): ReactElement {
  const document = useApp((state) => state.history.document);
  const set = useApp((state) => activeSet(state).id);
  const left = useMemo(
    () => secondsCovered(table, gaps(reviewedSpans(document.labels, lanesOf(document, set)), table.times.length)),
    [document, set, table],
  );
  const share = 1 - left / table.duration;
  return (
    <span className="reviewed">
      {left > 0 ? `${Math.floor(100 * share)}% reviewed, ${clockTime(Math.ceil(left))} left` : 'All reviewed'}
      <progress value={share} aria-label="Reviewed" />
    </span>
  );
}

export function Toolbar({ current }: { current: OpenCase }): ReactElement {
  const looping = useApp((state) => state.loop !== undefined);
  const blind = useApp(isBlind);
  return (
    <div className="transport toolbar">
      <CommandButton command={COMMANDS.accept} icon={Check} text="Accept" />
      <CommandButton command={COMMANDS.reject} icon={X} text="Reject" />
      <CommandButton
        command={COMMANDS.acceptToHere}
        icon={CheckCheck}
        text={blind ? 'Reviewed up to here' : 'Accept up to here'}
      />
      <CommandButton command={COMMANDS.nextDoubt} icon={SearchCheck} text="Next doubt" />
      <CommandButton command={COMMANDS.create} icon={Plus} />
      <CommandButton command={COMMANDS.split} icon={Scissors} />
      <CommandButton command={COMMANDS.merge} icon={Merge} />
      <CommandButton command={COMMANDS.loop} icon={Repeat} pressed={looping} />
      <CommandButton command={COMMANDS.unsure} icon={CircleHelp} />
      <CommandButton command={COMMANDS.note} icon={MessageSquarePlus} />
      <CommandButton command={COMMANDS.undo} icon={Undo2} />
      <CommandButton command={COMMANDS.redo} icon={Redo2} />
      <Reviewed current={current} />
    </div>
  );
}
