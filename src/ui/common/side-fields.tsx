import type { ReactElement } from 'react';
import { at } from '../../case/arrays';
import type { Area } from '../../case/reading';
import { LEAST_SIDE } from './boxes';
import { CommittedInput } from './committed-input';

export const SIDES = ['left', 'top', 'right', 'bottom'] as const;

export const hasRoom = ([left, top, right, bottom]: Area): boolean =>
  Math.min(right - left, bottom - top) >= LEAST_SIDE / 2;

/** A box's four sides in percent, for placing it without a pointer. `change` says whether it took the new one. */
export function SideFields({
  name,
  area,
  change,
}: {
  name: string;
  area: Area;
  change(to: Area): boolean;
}): ReactElement[] {
  return SIDES.map((side, index) => (
    <CommittedInput
      key={side}
      type="text"
      inputMode="decimal"
      aria-label={`${name}: ${side}, in percent`}
      title={`${side}, in percent of the picture`}
      value={String(Number((100 * at(area, index)).toFixed(1)))}
      commit={(typed) => {
        const moved = area.with(
          index,
          Math.max(0, Math.min(1, Number.parseFloat(typed.replace(',', '.')) / 100)),
        ) as Area;
        return hasRoom(moved) && change(moved);
      }}
    />
  ));
}
