import type { InputHTMLAttributes, ReactElement } from 'react';
import type { Label } from '../../case/vocabulary';
import { ONE_CASE } from '../../laptool/training/settings';
import { chooseModel, modelFor } from '../../state/models';
import { showScreen } from '../../state/screens';
import { useApp } from '../../state/store';
import { type Outcome, type PhaseOutcome, useTraining } from '../../state/training-store';
import { LabelName } from '../common/label-name';

export function Combination({ tools }: { tools: readonly Label[] }): ReactElement {
  return (
    <span className="combination">
      {tools.length === 0 ? 'No tool' : tools.map((tool) => <LabelName key={tool.id} label={tool} />)}
    </span>
  );
}

export function Remarks({ of }: { of: readonly string[] }): ReactElement[] {
  return of.map((remark) => (
    <p key={remark} className="warning">
      {remark}
    </p>
  ));
}

/** For when the labels are too few. */
export function WayToLabels(): ReactElement {
  const title = useApp((state) => state.current?.title);
  return (
    <>
      <p className="quiet">
        Each case gives the label set that you last worked on. It all runs in this browser, and the model in use stays
        until you switch.
      </p>
      {title && (
        <button type="button" onClick={() => showScreen('annotate')}>
          Label {title}
        </button>
      )}
    </>
  );
}

export function SplitNotice({ by }: { by: 'case' | 'time' }): ReactElement {
  return <Remarks of={by === 'time' ? [ONE_CASE] : []} />;
}

// A change smaller than this is not coloured as better or worse.
const NOTABLE = 0.005;

const points = (share = Number.NaN): string => (Number.isNaN(share) ? '–' : (100 * share).toFixed(1));

export function Change({ from, to }: { from: number | undefined; to: number }): ReactElement {
  if (Number.isNaN(to) && points(from) === points(to)) return <td className="quiet">–</td>;
  const gain = to - (from ?? Number.NaN);
  return (
    <td>
      <span className="quiet">{points(from)} → </span>
      <strong className={gain > NOTABLE ? 'better' : gain < -NOTABLE ? 'worse' : ''}>{points(to)}</strong>
    </td>
  );
}

export function ResultsHeading({ outcome }: { outcome: Outcome | PhaseOutcome }): ReactElement {
  const { job, target } = outcome;
  const model = useApp(({ models }) => models.find(({ id }) => id === outcome.model.id));
  const inUse = useApp((state) => modelFor(state, target)?.fingerprint === outcome.model.id);
  const loading = useApp((state) => state.modelLoading);
  return (
    <div className="heading">
      <h1>
        {job.oldTitle} → {(model ?? outcome.model).title}
      </h1>
      <div className="buttons">
        <button type="button" onClick={() => useTraining.setState({ outcome: undefined, losses: {} })}>
          {inUse ? 'Close' : 'Do not switch'}
        </button>
        <button
          type="button"
          className="primary"
          disabled={!model || inUse || loading}
          onClick={() => chooseModel(target, model)}
        >
          {inUse ? 'In use' : 'Use the new model'}
        </button>
      </div>
    </div>
  );
}

export function MethodChoice({
  title,
  about,
  checked,
  choose,
}: {
  title: string;
  about: string;
  checked: boolean;
  choose(): void;
}): ReactElement {
  return (
    <label className="method">
      <input type="radio" name="method" checked={checked} onChange={choose} />
      <strong>{title}</strong>
      <span className="quiet small">{about}</span>
    </label>
  );
}

interface NumberProps extends Pick<InputHTMLAttributes<HTMLInputElement>, 'min' | 'max' | 'step' | 'placeholder'> {
  title: string;
  value: number | undefined;
  /** With nothing, if the field is empty or out of range. */
  change(value: number | undefined): void;
}

export function NumberField({ title, value, change, ...rest }: NumberProps): ReactElement {
  return (
    <label>
      {title}
      <input
        type="number"
        {...rest}
        defaultValue={value}
        onChange={({ target }) => change(target.value && target.reportValidity() ? target.valueAsNumber : undefined)}
      />
    </label>
  );
}
