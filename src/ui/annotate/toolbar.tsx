import {
  ArrowLeftToLine,
  ArrowRightToLine,
  Check,
  CheckCheck,
  CircleHelp,
  Download,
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
import type { ReactElement } from 'react';
import { COMMANDS } from '../../state/commands';
import { isBlind } from '../../state/selectors';
import { useApp } from '../../state/store';
import { CommandButton } from '../common/command-button';

export function Toolbar(): ReactElement {
  const looping = useApp((state) => state.loop !== undefined);
  const blind = useApp(isBlind);
  return (
    <div className="transport toolbar">
      <span>
        <CommandButton command={COMMANDS.accept} icon={Check} text="Accept" />
        <CommandButton command={COMMANDS.reject} icon={X} text="Reject" />
        <CommandButton
          command={COMMANDS.acceptToHere}
          icon={CheckCheck}
          text={blind ? 'Reviewed up to here' : 'Accept up to here'}
        />
        <CommandButton command={COMMANDS.nextDoubt} icon={SearchCheck} text="Next doubt" />
      </span>
      <span>
        <CommandButton command={COMMANDS.setIn} icon={ArrowLeftToLine} label="Mark the start" />
        <CommandButton command={COMMANDS.setOut} icon={ArrowRightToLine} label="Mark the end" />
        <CommandButton command={COMMANDS.create} icon={Plus} />
        <CommandButton command={COMMANDS.split} icon={Scissors} />
        <CommandButton command={COMMANDS.merge} icon={Merge} />
        <CommandButton command={COMMANDS.loop} icon={Repeat} pressed={looping} />
        <CommandButton command={COMMANDS.unsure} icon={CircleHelp} />
        <CommandButton command={COMMANDS.note} icon={MessageSquarePlus} />
        <CommandButton command={COMMANDS.undo} icon={Undo2} />
        <CommandButton command={COMMANDS.redo} icon={Redo2} />
      </span>
      <CommandButton command={COMMANDS.export} icon={Download} text="Export…" />
    </div>
  );
}
