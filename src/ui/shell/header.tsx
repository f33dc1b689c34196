import { ChevronRight, FolderOpen, Keyboard } from 'lucide-react';
import type { ReactElement } from 'react';
import { closeCase } from '../../state/cases';
import { COMMANDS } from '../../state/commands';
import { type LiveState, useApp } from '../../state/store';
import { describeCompute } from '../../tensor/compute';
import { CommandButton } from '../common/command-button';
import { LiveText } from '../common/live-text';

function rateOf({ progress: { framesPerSecond: rate } }: LiveState): string {
  return rate > 0 ? ` · ${rate.toFixed(rate < 3 ? 1 : 0)} fps` : ' · idle';
}

export function Header(): ReactElement {
  const title = useApp((state) => state.current?.title);
  const compute = useApp((state) => state.compute);
  return (
    <header className="header">
      <button type="button" className="brand" onClick={closeCase} title="Back to the start screen">
        <img src="icon.svg" alt="" width={20} height={20} />
        Trocar
      </button>
      {title && (
        <>
          <ChevronRight size={16} className="quiet" />
          <h1 className="case-title">{title}</h1>
        </>
      )}
      <span className="compute" title="What runs the model, and how many frames it analyses each second">
        {compute ? describeCompute(compute) : 'Starting…'}
        {compute && title && <LiveText of={rateOf} />}
      </span>
      <CommandButton command={COMMANDS.open} icon={FolderOpen} />
      <CommandButton command={COMMANDS.help} icon={Keyboard} />
    </header>
  );
}
