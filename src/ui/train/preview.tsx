import type { CSSProperties, ReactElement } from 'react';
import { type Label, titleOf } from '../../case/vocabulary';
import type { Outline } from '../../laptool/training/plan';
import { modelLabels } from '../../state/selectors';
import { useApp } from '../../state/store';
import { useTraining } from '../../state/training-store';
import { Chords } from './chords';
import { Combination, Remarks, SplitNotice, WayToLabels } from './parts';

const MOST_ROWS = 24;

function Bar({ count, solid = count, most }: { count: number; solid?: number; most: number }): ReactElement {
  return (
    <td>
      <span className="count" style={{ '--share': count / most, '--solid': solid / count } as CSSProperties}>
        {count > 0 ? count.toLocaleString() : 'too rare'}
      </span>
    </td>
  );
}

function Histogram({ combinations, tools }: { combinations: Outline['combinations']; tools: Label[] }): ReactElement {
  const most = combinations[0]?.before ?? 1;
  return (
    <table className="histogram">
      <thead>
        <tr>
          <th>Combination</th>
          <th>Frames before balancing</th>
          <th>After (paler: repeats)</th>
        </tr>
      </thead>
      <tbody>
        {combinations.slice(0, MOST_ROWS).map(({ tools: members, before, after, distinct }) => (
          <tr key={`${members}`}>
            <th>
              <Combination tools={tools.filter((_, tool) => members.includes(tool))} />
            </th>
            <Bar count={before} most={most} />
            <Bar count={after} solid={distinct} most={most} />
          </tr>
        ))}
      </tbody>
      {combinations.length > MOST_ROWS && (
        <caption className="quiet small">
          The commonest {MOST_ROWS} of {combinations.length}
        </caption>
      )}
    </table>
  );
}

export function Preview(): ReactElement | null {
  const { preview, previewing, chosen, run, interrupted } = useTraining();
  const isLoading = useApp((state) => state.modelLoading);
  if (!preview && (run || interrupted)) return null;
  if (!preview || 'unfit' in preview) {
    return (
      <section className="empty" aria-label="Training data">
        <h1>Teach the model from your own labels</h1>
        <p className={preview ? 'warning' : 'quiet'}>
          {preview?.unfit ??
            (previewing || (chosen.length > 0 && isLoading)
              ? 'Counting the labels…'
              : "Tick one case or more, or choose a folder in Cholec80's or CholecT50's layout.")}
        </p>
        <WayToLabels />
      </section>
    );
  }
  const { combinations, frames, by, heldOut, newTools, remarks } = preview.outline;
  const tools = modelLabels(preview.outline.tools, preview.labels);
  return (
    <section aria-label="Training data" aria-busy={previewing}>
      <div className="heading">
        <h2>Training data</h2>
      </div>
      <p>
        {frames.training.toLocaleString()} frames to learn from, and {frames.validation.toLocaleString()} held out to
        check with
        {by === 'case' && `, from ${heldOut.join(', ')}`}.
        {newTools.length > 0 && <strong> New: {newTools.map((name) => titleOf({ name })).join(', ')}.</strong>}
      </p>
      <SplitNotice by={by} />
      <Remarks of={remarks} />
      <Histogram combinations={combinations} tools={tools} />
      <div className="pair">
        {(['before', 'after'] as const).map((when) => (
          <Chords
            key={when}
            title={`Tools seen together, ${when} balancing`}
            tools={tools}
            counts={combinations.map((each) => [each.tools, each[when]])}
          />
        ))}
      </div>
    </section>
  );
}
