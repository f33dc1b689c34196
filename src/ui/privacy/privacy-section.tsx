import { Clapperboard, Image, Presentation, SquareDashed } from 'lucide-react';
import type { ReactElement } from 'react';
import { OUTSIDE_LANE } from '../../case/lanes';
import { roughDuration } from '../../case/wording';
import { screenedShare } from '../../privacy/screening';
import { COMMANDS } from '../../state/commands';
import { setScreening } from '../../state/screening';
import { itemsOn } from '../../state/selectors';
import { useApp } from '../../state/store';
import { CommandButton } from '../common/command-button';
import './privacy.css';

export function PrivacySection(): ReactElement {
  const share = useApp(({ screening }) => (screening ? screenedShare(screening) : 0));
  const run = useApp((state) => state.screeningRun);
  const spans = useApp((state) => itemsOn(state, OUTSIDE_LANE).length);
  const masks = useApp((state) => state.history.document.masks.length);
  const annotating = useApp((state) => state.screen === 'annotate');
  return (
    <section className="privacy" aria-label="Privacy">
      <h2>Privacy</h2>
      {share < 1 ? (
        <p className="screening quiet small">
          <span>
            {run ? 'Looking for views outside the body' : 'Searched for views outside the body'}:{' '}
            {Math.floor(100 * share)}%{run?.secondsLeft !== undefined && `, ${roughDuration(run.secondsLeft)} left`}
          </span>
          <button
            type="button"
            aria-label={`${run ? 'Stop' : 'Continue'} screening`}
            onClick={() => setScreening(!run)}
          >
            {run ? 'Stop' : 'Continue'}
          </button>
        </p>
      ) : (
        <p className="quiet small">
          {spans === 0
            ? 'No view outside the body was found.'
            : `${spans} ${spans === 1 ? 'span is' : 'spans are'} out of the body, and blurred in exports.`}
        </p>
      )}
      <div className="buttons">
        <CommandButton command={COMMANDS.clip} icon={Clapperboard} text="Clip" />
        <CommandButton command={COMMANDS.still} icon={Image} text="Still" />
        <CommandButton command={COMMANDS.masks} icon={SquareDashed} text={masks ? `Masks: ${masks}` : 'Masks'} />
        {annotating && <CommandButton command={COMMANDS.addToLesson} icon={Presentation} text="Add to lesson" />}
      </div>
    </section>
  );
}
