import { type MouseEvent, type ReactElement, useEffect, useState } from 'react';
import type { Point } from '../../case/reading';
import { clockTime } from '../../case/wording';
import type { PhaseMap } from '../../protoflow/workflow';
import { report } from '../../state/notices';
import { usePhases } from '../../state/phase-store';
import { phaseMap, seekToSecond } from '../../state/phases';
import { type LoadedPhaseModel, useApp } from '../../state/store';
import { LabelName } from '../common/label-name';
import { closeDialog, Modal } from '../common/modal';
import { usePhaseLabels, usePrototypes } from './prototypes';

const [WIDTH, HEIGHT, MARGIN] = [760, 480, 14];
const STAR = 'M0-10 2.9-4 9.5-3.1 4.8 1.5 5.9 8.1 0 5-5.9 8.1-4.8 1.5-9.5-3.1-2.9-4z';

type Stop = PhaseMap['path'][number];

const xOf = ([x]: Point): number => MARGIN + x * (WIDTH - 2 * MARGIN);
const yOf = ([, y]: Point): number => MARGIN + y * (HEIGHT - 2 * MARGIN);

export function MapDialog({ model }: { model: LoadedPhaseModel }): ReactElement {
  const [map, setMap] = useState<PhaseMap>();
  const [pointed, setPointed] = useState<Stop>();
  const workflow = useApp((state) => state.workflow);
  useEffect(() => void (workflow && phaseMap().then(setMap, report)), [workflow]);
  const [labels, prototypes] = [usePhaseLabels(), usePrototypes(model, 'drawn')];
  const second = usePhases((state) => state.moment?.second ?? 0);
  const { points = [], path = [] } = map ?? {};
  const here = path.findLast((stop) => stop.second <= second);

  const nearestTo = ({ clientX, clientY, currentTarget }: MouseEvent<SVGSVGElement>): Stop | undefined => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    const gap = ({ place }: Stop): number => Math.hypot(xOf(place) - x, yOf(place) - y);
    return path.toSorted((a, b) => gap(a) - gap(b))[0];
  };
  const go = (stop?: Stop): void => {
    if (!stop) return;
    closeDialog();
    seekToSecond(stop.second);
  };
  const marker = (stop: Stop, text: string): ReactElement => (
    <g className="marker" transform={`translate(${xOf(stop.place)} ${yOf(stop.place)})`}>
      <circle r={8} />
      <text x={stop.place[0] > 0.85 ? -12 : 12} textAnchor={stop.place[0] > 0.85 ? 'end' : 'start'}>
        {text}
      </text>
    </g>
  );
  return (
    <Modal title="Map of the phases" wide>
      <div className="phase-map">
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: the timeline and the gallery reach the same moments by keyboard. */}
        <svg
          viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
          role="img"
          aria-label="t-SNE map"
          onMouseMove={(event) => setPointed(nearestTo(event))}
          onMouseLeave={() => setPointed(undefined)}
          onClick={(event) => go(nearestTo(event))}
        >
          {points.slice(prototypes.length).map(({ place, phase }) => (
            <circle key={`${place}`} cx={xOf(place)} cy={yOf(place)} r={4} fill={labels[phase]?.colour} opacity={0.4} />
          ))}
          <polyline points={path.map(({ place }) => `${xOf(place)},${yOf(place)}`).join(' ')} />
          {path.map(({ place, second: own }) => (
            <circle key={own} className="stop" cx={xOf(place)} cy={yOf(place)} r={2} />
          ))}
          {prototypes.map(({ place, phase, name, description }) => {
            const point = points[place]?.place;
            return (
              point && (
                <path
                  key={place}
                  className="star"
                  d={STAR}
                  transform={`translate(${xOf(point)} ${yOf(point)})`}
                  fill={labels[phase]?.colour}
                >
                  <title>{name || description}</title>
                </path>
              )
            );
          })}
          {here && marker(here, 'Playhead')}
          {pointed && marker(pointed, clockTime(pointed.second))}
        </svg>
        <div className="small">
          {labels.map((label) => (
            <p key={label.id}>
              <LabelName label={label} />
            </p>
          ))}
          <p className="quiet">
            Alike moments lie together (t-SNE). Coloured dots are from the model's training, and stars are its
            prototypes.
          </p>
          <p className="quiet">The white path is this case. Click it to go there.</p>
        </div>
      </div>
    </Modal>
  );
}
