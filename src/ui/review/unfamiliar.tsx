import type { ReactElement } from 'react';
import { COMMANDS } from '../../state/commands';
import { isBlind } from '../../state/selectors';
import { useApp } from '../../state/store';
import { CommandButton } from '../common/command-button';

export function Unfamiliar(): ReactElement | false {
  return (
    useApp((state) => state.unfamiliar && !isBlind(state)) && (
      <section className="unfamiliar">
        <p>
          <strong>The model is on unfamiliar ground.</strong> This recording is unlike those that it learned from, so
          trust it less. Correct a few minutes of labels, and train it on them.
        </p>
        <CommandButton command={COMMANDS.train} text="Go to Train" />
      </section>
    )
  );
}
