import type { ReactElement } from 'react';
import { at } from '../../case/arrays';
import type { Label } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import type { Row, Scores } from '../../laptool/training/score';
import { modelLabels } from '../../state/selectors';
import { useApp } from '../../state/store';
import { goToFrame } from '../../state/training';
import type { Outcome } from '../../state/training-store';
import type { Metrics } from '../../tensor/metrics';
import { BlobImage } from '../common/blob-image';
import { LabelName } from '../common/label-name';
import { Change, Combination, Remarks, ResultsHeading, SplitNotice } from './parts';

const FIGURES = { exactMatch: 'Exact match', macroF1: 'Macro-F1', microF1: 'Micro-F1', mAP: 'mAP' } as const;
const FIGURE_NAMES = Object.keys(FIGURES) as (keyof typeof FIGURES)[];

const finalRow = ({ rows }: Scores): Row => at(rows, rows.length - 1);

function Figures({ rows }: { rows: [title: string, old: Metrics | undefined, now: Metrics][] }): ReactElement {
  return (
    <table className="figures">
      <thead>
        <tr>
          <th>Old → new, in %</th>
          <th>Frames</th>
          {FIGURE_NAMES.map((name) => (
            <th key={name}>{FIGURES[name]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([title, old, now]) => (
          <tr key={title}>
            <th>{title}</th>
            <td>{now.frames.toLocaleString()}</td>
            {FIGURE_NAMES.map((name) => (
              <Change key={name} from={old?.[name]} to={now[name]} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function EachTool({ outcome, tools }: { outcome: Outcome; tools: Label[] }): ReactElement {
  return (
    <table className="figures">
      <thead>
        <tr>
          <th>Tool</th>
          <th>Frames that show it</th>
          <th>Precision</th>
          <th>Recall</th>
        </tr>
      </thead>
      <tbody>
        {tools.map((tool, index) => {
          const [old, now] = [at(finalRow(outcome.old).labels, index), at(finalRow(outcome.new).labels, index)];
          return (
            <tr key={tool.id}>
              <th>
                <LabelName label={tool} />
              </th>
              <td>{now.count.toLocaleString()}</td>
              <Change from={old.precision} to={now.precision} />
              <Change from={old.recall} to={now.recall} />
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function WorstFrames({
  outcome: { job, pictures, new: scores },
  tools,
}: {
  outcome: Outcome;
  tools: Label[];
}): ReactElement {
  const library = useApp((state) => state.library);
  if (scores.worst.length === 0)
    return <p className="quiet">The new model agrees with the labels on every held-out frame.</p>;
  return (
    <div className="worst">
      {scores.worst.map(({ from, frame, time, truth, present }, index) => {
        const { key, title } = at(job.cases, from);
        const picture = pictures[index];
        const opens = library?.some(({ id }) => id === key);
        return (
          <button
            type="button"
            key={`${from} ${frame}`}
            disabled={!opens}
            title={opens ? 'Open it on Annotate' : undefined}
            onClick={() => goToFrame(key, frame)}
          >
            {picture && <BlobImage image={picture} />}
            <span className="place quiet">
              {clockTime(time)} · {title}
            </span>
            <span className="quiet">Label</span>
            <Combination tools={tools.filter((_, tool) => truth[tool])} />
            <span className="quiet">Model</span>
            <Combination tools={tools.filter((_, tool) => present[tool])} />
          </button>
        );
      })}
    </div>
  );
}

export function Results({ outcome }: { outcome: Outcome }): ReactElement {
  const { old, new: now, job, by, remarks } = outcome;
  const tools = modelLabels(
    outcome.tools,
    job.cases.flatMap(({ labels }) => labels),
  );
  return (
    <section aria-label="Results">
      <ResultsHeading outcome={outcome} />
      <SplitNotice by={by} />
      <Remarks of={remarks} />
      <Figures
        rows={[
          ['All held-out labels', finalRow(old), finalRow(now)],
          ['Set by a person, or imported', old.byPerson, now.byPerson],
        ]}
      />
      <p className="quiet small">
        Accepted proposals flatter the model that made them, so the second row leaves them out.
      </p>
      <EachTool outcome={outcome} tools={tools} />
      <details>
        <summary>Each stage, as in the paper's table</summary>
        <Figures rows={now.rows.map((row) => [row.name, old.rows.find(({ name }) => name === row.name), row])} />
      </details>
      <h2>Where the new model is most wrong</h2>
      <WorstFrames outcome={outcome} tools={tools} />
    </section>
  );
}
