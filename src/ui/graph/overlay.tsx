import { type PointerEvent, type ReactElement, useState } from 'react';
import type { Area, Point } from '../../case/reading';
import { CLOSE } from '../../case/scene-graph';
import { titleIn } from '../../case/scene-words';
import type { Scene } from '../../case/scenes';
import { typeInGraph } from '../../state/commands';
import { setBox } from '../../state/drawing';
import { usePhases } from '../../state/phase-store';
import { isBlind, labelsOf, modelLabels } from '../../state/selectors';
import { playhead, useApp, useLive } from '../../state/store';
import { LEAST_SIDE, placed, pointOf, spanning } from '../common/boxes';
import { tinted } from '../common/label-name';
import { hasRoom } from '../common/side-fields';
import { useScene, useUnusual, useWords } from './use-scene';

const CORNERS = [
  [0, 1],
  [2, 1],
  [0, 3],
  [2, 3],
] as const;

interface Drag {
  /** Nothing, for a box that has no object yet. */
  id?: string;
  from: Point;
  /** The box as it would be with the pointer there. */
  shape(to: Point): Area;
  box?: Area;
}

const moving =
  ([left, top, right, bottom]: Area, [x, y]: Point): Drag['shape'] =>
  ([toX, toY]) => {
    const [across, down] = [
      Math.max(-left, Math.min(1 - right, toX - x)),
      Math.max(-top, Math.min(1 - bottom, toY - y)),
    ];
    return [left + across, top + down, right + across, bottom + down];
  };

/** Where each node is: its box's middle or, for a tool with no box, the peak of its map, if `wanted`. */
function usePlaces(scene: Scene | undefined, wanted: boolean): (Point | undefined)[] {
  const reading = useLive(({ view }) => (wanted && view.mapped ? view.reading : undefined));
  const state = useApp.getState();
  const tools = isBlind(state) ? [] : modelLabels(state.model?.tools ?? [], labelsOf(state)).map(({ id }) => id);
  return (scene?.nodes ?? []).map(({ label, box }) =>
    box
      ? [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]
      : reading?.present[tools.indexOf(label)]
        ? reading.peaks[tools.indexOf(label)]
        : undefined,
  );
}

/** The scene graph on the picture. On Annotate its boxes can be drawn, moved and resized. */
export function GraphOverlay(): ReactElement {
  const [scene, words, unusual] = [useScene(true), useWords(), useUnusual()];
  const editing = useApp((state) => state.screen === 'annotate' && !state.readOnly);
  const chosen = useApp((state) => (editing ? state.part : undefined));
  const unnamed = usePhases((state) => (editing ? state.unnamed : undefined));
  const [drag, setDrag] = useState<Drag>();
  const places = usePlaces(scene, unusual.length > 0 || Boolean(scene?.edges.length));
  const nodes = scene?.nodes ?? [];
  const isOdd = (node: number): boolean =>
    unusual.includes(nodes[node]?.id ?? '') ||
    (scene?.edges ?? []).some(({ id = '', from }) => from === node && unusual.includes(id));

  const begin = (event: PointerEvent): void => {
    if (!editing || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const from = pointOf(event);
    const { node, corner } = (event.target as HTMLElement).dataset;
    const own = nodes.find(({ id }) => id === chosen);
    // The chosen object's first box is drawn, even over the others'.
    const { id, box } = (own && !own.box ? own : nodes.find((each) => each.id === node)) ?? {};
    const [x, y] = CORNERS[3 - Number(corner)] ?? [];
    useApp.setState({ part: id });
    usePhases.setState({ unnamed: undefined });
    setDrag({
      id,
      from,
      shape: !box
        ? spanning(from)
        : x === undefined || y === undefined
          ? moving(box, from)
          : spanning([box[x], box[y]]),
    });
  };
  const finish = (): void => {
    const { id, box } = drag ?? {};
    if (!box || !hasRoom(box)) return;
    if (id) setBox(id, box);
    else {
      usePhases.setState({ unnamed: { box, frame: playhead() } });
      typeInGraph();
    }
  };
  const move = (event: PointerEvent): void => {
    const to = pointOf(event);
    if (drag && (drag.box || Math.hypot(to[0] - drag.from[0], to[1] - drag.from[1]) >= LEAST_SIDE))
      setDrag({ ...drag, box: drag.shape(to) });
  };

  const area = (box: Area): number => (box[2] - box[0]) * (box[3] - box[1]);
  const boxed = nodes
    .flatMap((node, place) => {
      const box = (drag?.id === node.id && drag.box) || node.box;
      return box ? { ...node, box, place } : [];
    })
    // Small boxes lie on top, or a large one would hide them from the pointer.
    .sort((a, b) => area(b.box) - area(a.box));
  const loose = (drag?.id ? undefined : drag?.box) ?? unnamed?.box;
  return (
    <div
      className="graph-overlay"
      data-editing={editing}
      onPointerDown={begin}
      onPointerMove={move}
      onPointerUp={finish}
      onLostPointerCapture={() => setDrag(undefined)}
    >
      <svg aria-hidden="true">
        {scene?.edges.map(({ id = '', from, verb, to }) => {
          const [a, b] = [places[from], places[to]];
          if (!a || !b) return undefined;
          const [x1, y1, x2, y2] = [...a, ...b].map((share) => `${100 * share}%`);
          return (
            <g
              key={`${from} ${verb} ${to}`}
              className={`${verb === CLOSE ? 'close' : 'act'} ${unusual.includes(id) ? 'unusual' : ''}`}
            >
              <line {...{ x1, y1, x2, y2 }} />
              {verb !== CLOSE && (
                <text x={`${50 * (a[0] + b[0])}%`} y={`${50 * (a[1] + b[1])}%`}>
                  {titleIn(words, verb).toLowerCase()}
                </text>
              )}
            </g>
          );
        })}
        {places.map(
          (point, place) =>
            point &&
            isOdd(place) &&
            !nodes[place]?.box && (
              <circle
                key={nodes[place]?.id}
                className="unusual"
                cx={`${100 * point[0]}%`}
                cy={`${100 * point[1]}%`}
                r="9%"
              />
            ),
        )}
      </svg>
      {boxed.map(({ id, label, box, place }) => (
        <div
          key={id}
          className={`box ${id === chosen ? 'chosen' : ''} ${isOdd(place) ? 'unusual' : ''}`}
          data-node={id}
          style={{ ...placed(box), ...tinted(words.find((word) => word.id === label)?.colour ?? '#fff') }}
        >
          <span>
            {titleIn(words, label)}
            {isOdd(place) && ' · unusual'}
          </span>
          {id === chosen && CORNERS.map((sides, corner) => <i key={`${sides}`} data-node={id} data-corner={corner} />)}
        </div>
      ))}
      {loose && <div className="box loose" style={placed(loose)} />}
    </div>
  );
}
