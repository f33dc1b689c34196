import { ChartScatter, LayoutGrid } from 'lucide-react';
import type { CSSProperties, ReactElement } from 'react';
import { at } from '../../case/arrays';
import { titleOf } from '../../case/vocabulary';
import { clockTime, percent } from '../../case/wording';
import type { Flag, Moment, Oddity } from '../../protoflow/workflow';
import { flagText } from '../../review/chronicle';
import { UNUSUAL_MEANS } from '../../review/moments';
import { COMMANDS } from '../../state/commands';
import { usePhases } from '../../state/phase-store';
import { flagAt, seekToSecond } from '../../state/phases';
import { fitsPhases, isBlind, showsPhases } from '../../state/selectors';
import { type LoadedPhaseModel, useApp, useLive } from '../../state/store';
import { CommandButton } from '../common/command-button';
import { LabelName, tinted } from '../common/label-name';
import { SceneSection } from '../graph/scene-section';
import { useScene } from '../graph/use-scene';
import { type Prototype, usePhaseLabels, usePrototypes } from './prototypes';
import './phases.css';

// The distance at the end of a phase's line, in those that the model calls far.
const SCALE = 2;
const MOST_RANKED = 3;

const howOften = ({ share }: Oddity): string =>
  share === 0 ? 'never seen' : share < 0.01 ? 'under 1%' : percent(share);

function Unusual({ moment }: { moment: Moment }): ReactElement {
  return (
    <div className="oddities small" role="status">
      <strong>Unusual for this phase</strong>
      {!moment.oddities[0]?.unusual && <p>The scene as a whole is far from every prototype.</p>}
      <ol>
        {moment.oddities.slice(0, MOST_RANKED).map((oddity) => (
          <li
            key={oddity.id}
            className={oddity.unusual ? '' : 'quiet'}
            title="How much of this phase had it, in the operations that the model learned from"
          >
            {oddity.text} <span className="quiet">({howOften(oddity)})</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

function PhaseNow({ moment, prototypes }: { moment?: Moment; prototypes: Prototype[] }): ReactElement {
  const labels = usePhaseLabels();
  const isAnalysing = useLive(({ progress }) => progress.share > 0 && progress.share < 1);
  const isFlagged = useApp((state) => flagAt(state, moment?.second) !== undefined);
  const [label, prototype] = [labels[moment?.phase ?? -1], prototypes[moment?.prototype ?? -1]];
  return (
    <section aria-label="Phase" className="phase-now">
      <div className="heading">
        <h2>Phase</h2>
        {moment?.provisional && isAnalysing && (
          <span
            className="badge"
            title="Some earlier seconds are not analysed yet, so the model has done without them."
          >
            Provisional
          </span>
        )}
      </div>
      {moment && label && prototype ? (
        <>
          <p className="phase-name">
            <LabelName label={label} />
            <span
              className="quiet"
              title="How sure the model is from this second and those before it. The chapter also weighs what follows."
            >
              {percent(at(moment.probabilities, moment.phase))}
            </span>
          </p>
          <p className="small resembles">
            <span className="quiet">Resembles:</span> {prototype.name || prototype.description}
          </p>
          {isFlagged && <Unusual moment={moment} />}
        </>
      ) : (
        <p className="quiet small">It shows once the tools here are analysed or labelled.</p>
      )}
    </section>
  );
}

function Distances({
  moment,
  prototypes,
  far,
}: {
  moment: Moment;
  prototypes: Prototype[];
  far: number;
}): ReactElement {
  return (
    <section aria-label="Distances">
      <div className="heading">
        <h2>Distance to prototypes</h2>
        <span className="badges">
          <CommandButton command={COMMANDS.prototypes} icon={LayoutGrid} />
          <CommandButton command={COMMANDS.map} icon={ChartScatter} />
        </span>
      </div>
      {usePhaseLabels().map((label, phase) => {
        const own = prototypes
          .filter((prototype) => prototype.phase === phase)
          .map((prototype) => ({ ...prototype, distance: at(moment.distances, prototype.place) }));
        return (
          <div
            key={label.id}
            className="distance small"
            aria-current={phase === moment.phase}
            style={tinted(label.colour)}
          >
            <span title={titleOf(label)}>{titleOf(label)}</span>
            <span className="line">
              {own.map(({ place, distance, name, description }) => (
                <i
                  key={place}
                  title={`${name || description}: ${distance.toFixed(2)}`}
                  data-nearest={place === moment.prototype}
                  style={{ '--at': percent(Math.min(1, distance / (SCALE * far))) } as CSSProperties}
                />
              ))}
            </span>
            <span className="figure">{Math.min(...own.map(({ distance }) => distance)).toFixed(1)}</span>
          </div>
        );
      })}
      <p className="quiet small">Each dot is one. Left is more alike.</p>
    </section>
  );
}

function Flags({ flags }: { flags: readonly Flag[] }): ReactElement | false {
  return (
    flags.length > 0 && (
      <section aria-label="Unusual moments">
        <div className="heading">
          <h2>Unusual moments</h2>
        </div>
        {flags.map((flag) => (
          <button type="button" key={flag.start} className="flag small" onClick={() => seekToSecond(flag.peak)}>
            <span className="quiet">{clockTime(flag.start)}</span> {flagText(flag)}
          </button>
        ))}
        <p className="quiet small">{UNUSUAL_MEANS}</p>
      </section>
    )
  );
}

function Explained({ model }: { model: LoadedPhaseModel }): ReactElement {
  const moment = usePhases((state) => state.moment);
  const prototypes = usePrototypes(model, useScene(false)?.drawn ? 'drawn' : 'tools');
  const annotating = useApp((state) => state.screen === 'annotate');
  const flags = useApp((state) => state.workflow?.flags);
  return (
    <>
      {/* The editor goes on top, where nothing that the model says can move it. */}
      {annotating && <SceneSection />}
      <PhaseNow moment={moment} prototypes={prototypes} />
      {!annotating && <SceneSection />}
      {moment?.distances.length === prototypes.length && (
        <Distances moment={moment} prototypes={prototypes} far={model.far} />
      )}
      {flags && <Flags flags={flags} />}
    </>
  );
}

export function OtherProcedure(): ReactElement | undefined {
  const title = useApp((state) => (isBlind(state) || fitsPhases(state) ? undefined : state.phaseModel?.title));
  return title === undefined ? undefined : (
    <section className="unfamiliar">
      <p>
        The phase model "{title}" is for another procedure's tools and phases. Label this one's phases, and train a
        model on them.
      </p>
      <CommandButton command={COMMANDS.trainPhases} text="Train phases" />
    </section>
  );
}

export const usePhasesPending = (): boolean =>
  useApp((state) => !state.workflow && (!state.phaseModel || showsPhases(state)));

export function PhasePanel(): ReactElement {
  const model = useApp((state) => state.phaseModel);
  const isPending = usePhasesPending();
  const [blind, fits] = [useApp(isBlind), useApp(fitsPhases)];
  return (
    <aside className="panel phase-panel" aria-label="Phases" aria-busy={isPending}>
      {model && fits && !blind ? (
        <Explained model={model} />
      ) : (
        <>
          <OtherProcedure />
          <SceneSection />
        </>
      )}
    </aside>
  );
}
