import * as Menubar from '@radix-ui/react-menubar';
import type { ReactElement } from 'react';
import { allCommands, MENUS } from '../../state/commands';
import { perform } from '../../state/keys';
import { useApp } from '../../state/store';
import { Keys } from '../common/command-button';

function Items({ menu }: { menu: string }): ReactElement[] {
  const state = useApp();
  return allCommands(state)
    .filter((command) => command.menu === menu)
    .map((command) => (
      <Menubar.Item
        key={command.title}
        className="entry"
        disabled={!command.available(state)}
        onSelect={() => setTimeout(perform, 0, command)}
      >
        {command.title}
        <Keys of={command.keys.slice(0, 1)} />
      </Menubar.Item>
    ));
}

export function Menus(): ReactElement {
  const screen = useApp((state) => state.current && !state.cover && state.screen);
  const shown = MENUS.filter(
    (menu) =>
      menu === 'Case' ||
      (screen === 'annotate' ? menu !== 'Operation' : screen && ['Operation', 'Play', 'View'].includes(menu)),
  );
  return (
    <Menubar.Root className="menus">
      {shown.map((menu) => (
        <Menubar.Menu key={menu}>
          <Menubar.Trigger>{menu}</Menubar.Trigger>
          {/* Focus does not go back to the menu, where it would take the arrows and Enter from the timeline. */}
          <Menubar.Content className="menu" sideOffset={4} onCloseAutoFocus={(event) => event.preventDefault()}>
            <Items menu={menu} />
          </Menubar.Content>
        </Menubar.Menu>
      ))}
    </Menubar.Root>
  );
}
