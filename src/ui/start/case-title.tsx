import { Pencil } from 'lucide-react';
import type { ReactElement } from 'react';
import { SOURCE_COMMANDS } from '../../state/source-commands';
import { CommandButton } from '../common/command-button';

export function CaseTitle({ title }: { title: string }): ReactElement {
  return (
    <>
      <h1 className="case-title" onDoubleClick={SOURCE_COMMANDS.rename.run}>
        {title}
      </h1>
      <CommandButton command={SOURCE_COMMANDS.rename} icon={Pencil} className="rename" />
    </>
  );
}
