import { Command } from 'cmdk';
import type { ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { allCommands } from '../../state/commands';
import { useApp } from '../../state/store';
import { Keys } from '../common/command-button';
import { closeDialog, Modal } from '../common/modal';

export function Palette(): ReactElement {
  const state = useApp.getState();
  return (
    <Modal title="Find a command">
      <Command label="Find a command" loop>
        <Command.Input data-first placeholder="Type what you want to do" />
        <Command.List>
          <Command.Empty className="quiet">
            No command has those words. Editing commands are on the Annotate screen.
          </Command.Empty>
          {allCommands(state)
            .filter((command) => command.available(state))
            .map(({ title, keys, run }) => (
              <Command.Item
                key={title}
                value={title}
                className="entry"
                onSelect={() => {
                  flushSync(closeDialog);
                  run();
                }}
              >
                {title}
                <Keys of={keys.slice(0, 1)} />
              </Command.Item>
            ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
