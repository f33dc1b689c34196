import type { ReactElement } from 'react';
import { allCommands, MENUS } from '../../state/commands';
import { useApp } from '../../state/store';
import { Keys } from '../common/command-button';
import { Modal } from '../common/modal';

export function KeySheet(): ReactElement {
  const commands = allCommands(useApp.getState()).filter(({ keys }) => keys.length > 0);
  return (
    <Modal title="Keys" wide>
      <div className="key-groups">
        {MENUS.map((menu) => (
          <section key={menu}>
            <h3>{menu}</h3>
            {commands
              .filter((command) => command.menu === menu)
              .map(({ title, keys }) => (
                <p key={title} className="entry">
                  {title}
                  <Keys of={keys.slice(0, 1)} />
                </p>
              ))}
          </section>
        ))}
      </div>
      <p className="quiet">
        Editing keys work on the Annotate screen. On the timeline, scroll to zoom and Shift+scroll to move along.
      </p>
    </Modal>
  );
}
