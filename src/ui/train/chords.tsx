import { type Chord, type ChordGroup, type ChordSubgroup, chord, ribbon } from 'd3-chord';
import { arc } from 'd3-shape';
import type { ReactElement } from 'react';
import { at } from '../../case/arrays';
import { type Label, titleOf } from '../../case/vocabulary';

const RADIUS = 92;
const rim = arc<ChordGroup>()
  .innerRadius(RADIUS)
  .outerRadius(RADIUS + 7);
const band = ribbon<Chord, ChordSubgroup>().radius(RADIUS - 2);
// In radians: each tool's share of the circle is padded by enough for its name.
const PADDING = 0.2;

interface Props {
  title: string;
  tools: readonly Label[];
  counts: [members: number[], frames: number][];
}

/** A band between two tools is as wide as the frames that show both. One that returns is a tool alone. */
export function Chords({ title, tools, counts }: Props): ReactElement {
  const seen = [...tools.keys()].filter((tool) =>
    counts.some(([members, frames]) => frames > 0 && members.includes(tool)),
  );
  const together = (a: number, b: number): number =>
    counts.reduce(
      (sum, [members, frames]) =>
        sum + frames * Number(members.includes(a) && members.includes(b) && (a !== b || members.length === 1)),
      0,
    );
  const chords = chord().padAngle(Math.min(PADDING, 3 / seen.length))(seen.map((a) => seen.map((b) => together(a, b))));
  const toolOf = ({ index }: { index: number }): Label => at(tools, at(seen, index));
  return (
    <figure>
      <figcaption className="quiet small">{title}</figcaption>
      <svg viewBox="-200 -126 400 252" role="img" aria-label={title}>
        {chords.map((each) => {
          const [from, to] = [toolOf(each.source), toolOf(each.target)];
          return (
            <path key={`${from.id} ${to.id}`} d={`${band(each)}`} fill={to.colour} opacity={from === to ? 0.25 : 0.6}>
              <title>{`${titleOf(from)} ${from === to ? 'alone' : `with ${titleOf(to)}`}: ${each.source.value.toLocaleString()} frames`}</title>
            </path>
          );
        })}
        {chords.groups.map((group) => {
          const angle = (group.startAngle + group.endAngle) / 2;
          const [x, y] = [Math.sin(angle) * (RADIUS + 13), -Math.cos(angle) * (RADIUS + 17)];
          return (
            <g key={toolOf(group).id}>
              <path d={`${rim(group)}`} fill={toolOf(group).colour} />
              <text x={x} y={y} textAnchor={x < 0 ? 'end' : 'start'} dominantBaseline="middle">
                {titleOf(toolOf(group))}
              </text>
            </g>
          );
        })}
      </svg>
    </figure>
  );
}
