import { EyeOff, Users } from 'lucide-react';
import type { ReactElement } from 'react';
import { COMMANDS } from '../../state/commands';
import { comparisonOf } from '../../state/comparing';
import { activeSet } from '../../state/selectors';
import { useApp } from '../../state/store';
import { CommandButton } from '../common/command-button';
import { ComparisonPanel } from './comparison';
import { Inspector } from './inspector';
import { LabelKeys } from './label-keys';
import { Notes } from './notes';
import { PhasesDecided, ToolsReviewed } from './reviewed';
import './annotate.css';

export function AnnotatePanel(): ReactElement {
  const set = useApp(activeSet);
  const comparison = useApp(comparisonOf);
  const table = useApp((state) => state.current?.table);
  return (
    <>
      <section className="set-row">
        <CommandButton command={COMMANDS.sets} icon={Users} text={set.name} />
        <CommandButton command={COMMANDS.blind} icon={EyeOff} text="Blind" pressed={set.blind} />
      </section>
      {comparison && <ComparisonPanel comparison={comparison} />}
      <Inspector />
      <LabelKeys kind="tool">{table && <ToolsReviewed table={table} />}</LabelKeys>
      <LabelKeys kind="phase">{table && <PhasesDecided table={table} />}</LabelKeys>
      <Notes />
    </>
  );
}
