import { FolderOpen, Keyboard } from 'lucide-react';
import type { ReactElement } from 'react';
import { percent } from '../../case/wording';
import { COMMANDS } from '../../state/commands';
import { perform } from '../../state/keys';
import { showScreen } from '../../state/screens';
import { type AppState, type LiveState, useApp } from '../../state/store';
import { useTraining } from '../../state/training-store';
import { inTurn } from '../../state/turns';
import { describeCompute } from '../../tensor/compute';
import { CommandButton } from '../common/command-button';
import { LiveText } from '../common/live-text';
import { CaseTitle } from '../start/case-title';
import { Menus } from './menus';

function rateOf({ progress: { framesPerSecond: rate } }: LiveState): string {
  return rate > 0 ? ` · ${rate.toFixed(rate < 3 ? 1 : 0)} fps` : ' · idle';
}

function savedText({ saving, started, readOnly }: AppState): string {
  if (saving.state === 'failed') return 'Not saved';
  if (Object.keys(started).length > 0) return 'Labelling…';
  return saving.state === 'saving' ? 'Saving…' : readOnly ? 'Read only' : 'Saved';
}

const SCREENS = { review: 'Review', annotate: 'Annotate' } as const;

export function Header(): ReactElement {
  const title = useApp((state) => state.current?.title);
  const screen = useApp((state) =>
    state.cover === 'pair' ? 'review' : (state.cover ?? (state.current && state.screen)),
  );
  const training = useTraining(
    ({ run }) => run && (run.paused ? ' · paused' : ` · ${percent(run.done / (run.total || 1))}`),
  );
  const compute = useApp((state) => state.compute);
  const saved = useApp(savedText);
  return (
    <header className="header">
      <button type="button" className="brand" onClick={() => perform(COMMANDS.library)} title={COMMANDS.library.title}>
        <img src="icon.svg" alt="" width={20} height={20} />
        Trocar
      </button>
      {title !== undefined && <CaseTitle title={title} />}
      <nav className="screens">
        {title === undefined ? (
          <button type="button" aria-pressed={!screen} onClick={() => perform(COMMANDS.library)}>
            Library
          </button>
        ) : (
          (['review', 'annotate'] as const).map((name) => (
            <button
              type="button"
              key={name}
              aria-pressed={screen === name}
              title="Switch with A"
              onClick={() => inTurn(() => showScreen(name))}
            >
              {SCREENS[name]}
            </button>
          ))
        )}
        <button type="button" aria-pressed={screen === 'teach'} onClick={() => perform(COMMANDS.teach)}>
          Teach
        </button>
        <button type="button" aria-pressed={screen === 'train'} onClick={() => perform(COMMANDS.train)}>
          Train{training}
        </button>
      </nav>
      <Menus />
      {title !== undefined && (
        <span className="saved" data-state={saved}>
          {saved}
        </span>
      )}
      <span className="compute" title="What runs the model, and how many frames it analyses each second">
        {compute ? describeCompute(compute) : 'Starting…'}
        {compute && title !== undefined && !training && <LiveText of={rateOf} />}
      </span>
      <CommandButton command={COMMANDS.open} icon={FolderOpen} />
      <CommandButton command={COMMANDS.help} icon={Keyboard} />
    </header>
  );
}
