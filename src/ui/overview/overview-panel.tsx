import { ChartNoAxesColumn, Columns2, FileText, Link, Presentation, ScanSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import { hasClipper, SAFETY_CRITERIA } from '../../review/moments';
import { COMMANDS } from '../../state/commands';
import { showReviewTab } from '../../state/review/commands';
import { labelsOf } from '../../state/selectors';
import { type AppState, type OpenCase, useApp } from '../../state/store';
import { Notes } from '../annotate/notes';
import { CommandButton } from '../common/command-button';
import { OtherProcedure, PhasePanel, usePhasesPending } from '../phases/phase-panel';
import { Chapters, KeyMoments } from './chapters';
import { Safety } from './safety';
import { useChronicle } from './use-chronicle';
import './overview.css';

function safetyTitle({ history: { document } }: AppState): string {
  const [view] = document.safety;
  const ticks = Object.entries(view ?? {}).filter(([name, value]) => name in SAFETY_CRITERIA && value).length;
  return view ? `Safety ${ticks}/3` : 'Safety';
}

function Story({ current, isSafety }: { current: OpenCase; isSafety: boolean }): ReactElement {
  const chronicle = useChronicle(current);
  const isPending = usePhasesPending();
  return (
    <aside className="panel" aria-label="Overview" aria-busy={isPending}>
      {isSafety ? (
        <Safety current={current} chronicle={chronicle} />
      ) : (
        <>
          <Chapters current={current} chronicle={chronicle} />
          <KeyMoments chronicle={chronicle} />
          <Notes />
          <OtherProcedure />
        </>
      )}
    </aside>
  );
}

export function OverviewPanel({ current }: { current: OpenCase }): ReactElement {
  const tab = useApp((state) => (state.phasesShown ? 'reasons' : state.safetyShown ? 'safety' : 'overview'));
  const isCholecystectomy = useApp((state) => hasClipper(labelsOf(state)));
  const tabs = [
    ['overview', 'Overview', 'Chapters, key moments and notes'],
    ['safety', useApp(safetyTitle), 'Critical View of Safety (Shift+V)'],
    ['reasons', 'Reasons', 'Why the model says this phase (Y)'],
  ] as const;
  return (
    <div className="overview">
      <nav className="screens" aria-label="Panels">
        {tabs
          .filter(([name]) => isCholecystectomy || name !== 'safety')
          .map(([name, text, title]) => (
            <button
              type="button"
              key={name}
              aria-pressed={tab === name}
              title={title}
              onClick={() => showReviewTab(name)}
            >
              {text}
            </button>
          ))}
      </nav>
      {tab === 'reasons' ? <PhasePanel /> : <Story current={current} isSafety={tab === 'safety'} />}
      <div className="review-actions">
        <CommandButton command={COMMANDS.figures} icon={ChartNoAxesColumn} text="Figures" />
        <CommandButton command={COMMANDS.summary} icon={FileText} text="Summary" className="primary" />
        <CommandButton command={COMMANDS.alike} icon={ScanSearch} text="Like this" />
        <CommandButton command={COMMANDS.pair} icon={Columns2} text="Side by side" />
        <CommandButton command={COMMANDS.link} icon={Link} text="Copy link" />
        <CommandButton command={COMMANDS.addToLesson} icon={Presentation} text="Add to lesson" />
      </div>
    </div>
  );
}
