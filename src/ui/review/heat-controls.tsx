import { Eye, EyeOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { COMMANDS } from '../../state/commands';
import { nameOf } from '../../state/editing';
import { useApp } from '../../state/store';
import { CommandButton } from '../common/command-button';

export function HeatControls(): ReactElement {
  const shown = useApp((state) => state.heatShown);
  const opacity = useApp((state) => state.heatOpacity);
  const solo = useApp((state) => state.solo);
  return (
    <section>
      <div className="heading">
        <h2>Heat maps</h2>
        <CommandButton command={COMMANDS.heat} icon={shown ? Eye : EyeOff} pressed={shown} />
      </div>
      <label className="field">
        Opacity
        <input
          type="range"
          min={0}
          max={1}
          step={0.05}
          value={opacity}
          disabled={!shown}
          onChange={(event) => useApp.setState({ heatOpacity: event.target.valueAsNumber })}
          // Gives the arrow keys back to the player.
          onPointerUp={(event) => event.currentTarget.blur()}
        />
      </label>
      <p className="quiet small">
        {solo
          ? `Showing only ${nameOf(solo)}. Click it again to see all.`
          : 'Where the model sees each tool. Click a tool to see its map alone.'}
      </p>
    </section>
  );
}
