import { type ReactElement, useState } from 'react';
import { MAX_NAME_LENGTH } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import type { GraphKind } from '../../protoflow/model-file';
import { renamePrototype } from '../../state/phase-models';
import { nearestMoments, seekToSecond } from '../../state/phases';
import { type LoadedPhaseModel, useApp } from '../../state/store';
import { CommittedInput } from '../common/committed-input';
import { LabelName } from '../common/label-name';
import { closeDialog, Modal } from '../common/modal';
import { Diagram } from '../graph/diagram';
import { type Prototype, useModelWords, usePhaseLabels, usePrototypes } from './prototypes';

const MOMENTS = 3;
const KINDS: Record<GraphKind, string> = { drawn: 'As full graphs', tools: 'As tools alone' };

function Card({
  prototype: { place, phase, example, name, description },
  model,
}: {
  prototype: Prototype;
  model: LoadedPhaseModel;
}): ReactElement {
  const words = useModelWords(model);
  const workflow = useApp((state) => state.workflow);
  const moments = workflow ? nearestMoments(workflow, place, phase, MOMENTS) : [];
  const rename = (typed: string): boolean => {
    renamePrototype(place, typed);
    return true;
  };
  return (
    <article className="prototype">
      <CommittedInput
        type="text"
        aria-label={`Name of prototype ${place + 1}`}
        placeholder="Give it a name"
        maxLength={MAX_NAME_LENGTH}
        value={name}
        commit={rename}
      />
      {example && <Diagram scene={example} words={words} />}
      <p className="description">{description}</p>
      {example && (
        <p className="quiet small">
          From {example.credit}, at {clockTime(example.second)}
        </p>
      )}
      <p className="moments small">
        <span className="quiet">{moments.length > 0 ? 'Nearest here' : 'Its phase is not in this case'}</span>
        {moments.map((second) => (
          <button
            type="button"
            key={second}
            onClick={() => {
              closeDialog();
              seekToSecond(second);
            }}
          >
            {clockTime(second)}
          </button>
        ))}
      </p>
    </article>
  );
}

export function Gallery({ model }: { model: LoadedPhaseModel }): ReactElement {
  const [kind, setKind] = useState<GraphKind>('drawn');
  const prototypes = usePrototypes(model, kind);
  const hasBoth = model.prototypes.some(({ examples }) => examples.drawn && examples.tools);
  // A phase with fewer distinct graphs than prototypes has some twice.
  const distinct = prototypes.filter(
    ({ place, phase, example }) =>
      !prototypes
        .slice(0, place)
        .some((other) => other.phase === phase && JSON.stringify(other.example) === JSON.stringify(example)),
  );
  return (
    <Modal title="Prototypes: the known ways of doing each phase" wide>
      <div className="heading">
        <p className="quiet small">
          Each is drawn from its nearest training example.
          {model.inputs.memory && ' Two that look alike can differ in what came before.'}
          {model.isStarter &&
            ' Those are from Cholec80 (Twinanda et al. 2016) and CholecT50 (Nwoye et al. 2022), CC BY-NC-SA 4.0.'}
        </p>
        {hasBoth && (
          <select aria-label="Examples" value={kind} onChange={({ target }) => setKind(target.value as GraphKind)}>
            {Object.entries(KINDS).map(([value, title]) => (
              <option key={value} value={value}>
                {title}
              </option>
            ))}
          </select>
        )}
      </div>
      {usePhaseLabels().map((label, phase) => (
        <section key={label.id}>
          <h3>
            <LabelName label={label} />
          </h3>
          <div className="prototypes">
            {distinct
              .filter((each) => each.phase === phase)
              .map((prototype) => (
                <Card key={prototype.place} prototype={prototype} model={model} />
              ))}
          </div>
        </section>
      ))}
    </Modal>
  );
}
