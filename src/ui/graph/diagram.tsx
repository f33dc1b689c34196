import type { ReactElement, SVGProps } from 'react';
import { at } from '../../case/arrays';
import { CLOSE } from '../../case/scene-graph';
import { describeEdge, describeScene, type Naming, titleIn } from '../../case/scene-words';
import type { Scene } from '../../case/scenes';
import './graph.css';

const [WIDTH, PILL, ROW] = [256, 92, 28];
const LONGEST_NAME = 14;

interface Props {
  scene: Pick<Scene, 'edges'> & { nodes: { id?: string; label: string }[] };
  words: readonly (Naming & { kind?: string; colour?: string })[];
  /** By id. */
  unusual?: readonly string[];
  chosen?: string;
  choose?(id: string): void;
}

const shortened = (name: string): string =>
  name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1).trim()}…` : name;

/** A scene graph, with the tools that act on the left and all else on the right. */
export function Diagram({ scene, words, unusual = [], chosen, choose }: Props): ReactElement {
  const acts = scene.edges.filter(({ verb }) => verb !== CLOSE);
  const sided = scene.nodes.map((node, place) => {
    const word = words.find(({ id }) => id === node.label);
    const [acting, actedOn] = [acts.findIndex(({ from }) => from === place), acts.findIndex(({ to }) => to === place)];
    const side = acting >= 0 || (word?.kind === 'tool' && actedOn < 0) ? 0 : 1;
    // Both sides follow the order of the relations, so that few lines cross.
    return { ...node, place, side, word, order: [acting, actedOn, acts.length].find((index) => index >= 0) ?? 0 };
  });
  const columns = [0, 1].map((side) => sided.filter((node) => node.side === side).sort((a, b) => a.order - b.order));
  const nodes = sided.map((node) => ({ ...node, y: ROW * (at(columns, node.side).indexOf(node) + 0.5) }));
  const pressable = (id: string | undefined, name: string): SVGProps<SVGGElement> =>
    id && choose
      ? {
          role: 'button',
          tabIndex: 0,
          'aria-label': name,
          'aria-pressed': id === chosen,
          onClick: () => choose(id),
          onKeyDown: ({ key }) => key === 'Enter' && choose(id),
        }
      : {};
  const mark = (id?: string): string =>
    `${id && unusual.includes(id) ? 'unusual' : ''} ${id && id === chosen ? 'chosen' : ''}`;
  return (
    <svg
      className="diagram"
      viewBox={`0 0 ${WIDTH} ${ROW * Math.max(1, ...columns.map(({ length }) => length))}`}
      role={choose ? 'group' : 'img'}
      aria-label={describeScene(scene, words)}
    >
      {scene.edges.map(({ id, from, verb, to }) => {
        const [a, b] = [at(nodes, from), at(nodes, to)];
        const [start, end] = [a, b].map(({ side }) => (side ? WIDTH - PILL : PILL)) as [number, number];
        const bend = a.side === b.side ? start + (a.side ? -30 : 30) : WIDTH / 2;
        const line = `M${start},${a.y}C${bend},${a.y} ${bend},${b.y} ${end},${b.y}`;
        return (
          <g
            key={`${from} ${verb} ${to}`}
            className={`${verb === CLOSE ? 'close' : 'act'} ${mark(id)}`}
            {...pressable(verb === CLOSE ? undefined : id, describeEdge(scene, { from, verb, to }, words))}
          >
            <path d={line} />
            {choose && <path className="reach" d={line} />}
            {verb !== CLOSE && (
              <>
                <path className="tip" d={`M${end},${b.y}l${b.side ? -6 : 6},-3v6z`} />
                <text x={bend - 2} y={(3 * a.y + b.y) / 4 - 7}>
                  {shortened(titleIn(words, verb).toLowerCase())}
                </text>
              </>
            )}
          </g>
        );
      })}
      {nodes.map(({ id, label, place, side, word, y }) => (
        <g
          key={place}
          className={`node ${mark(id)}`}
          transform={`translate(${side ? WIDTH - PILL : 0} ${y})`}
          {...pressable(id, titleIn(words, label))}
        >
          <title>{titleIn(words, label)}</title>
          <rect
            x={1}
            y={-10}
            width={PILL - 2}
            height={20}
            rx={word?.kind === 'tool' ? 3 : 10}
            stroke={word?.colour ?? '#c8ced8'}
          />
          <text x={PILL / 2}>{shortened(titleIn(words, label))}</text>
        </g>
      ))}
      {nodes.length === 0 && (
        <text className="nothing" x={WIDTH / 2} y={ROW / 2}>
          No tool in view
        </text>
      )}
    </svg>
  );
}
