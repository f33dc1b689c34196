import type { ReactElement } from 'react';
import { type Label, titleOf } from '../../case/vocabulary';
import { percent } from '../../case/wording';
import { type LiveState, useApp } from '../../state/store';
import { setText, useFollower } from '../common/follower';
import { tinted } from '../common/label-name';
import { useModelLabels } from './use-model-labels';

function ToolBar({ tool, index }: { tool: Label; index: number }): ReactElement {
  const alone = useApp((state) => state.solo === tool.id);
  const ref = useFollower<HTMLElement>((row, { view: { reading } }) => {
    // Until this frame's reading arrives, the last one stays, dimmed, so that stepping does not flash.
    row.classList.toggle('stale', !reading);
    if (!reading) return;
    const score = percent(reading.scores[index] ?? 0);
    row.classList.toggle('present', reading.present[index] === true);
    row.style.setProperty('--score', score);
    setText(row.lastElementChild as Element, score);
  });
  return (
    <button
      type="button"
      className="tool-bar"
      ref={ref}
      style={tinted(tool.colour)}
      aria-pressed={alone}
      title={alone ? 'Show every map' : `Show only the map of ${titleOf(tool)}`}
      onClick={() => useApp.setState({ solo: alone ? undefined : tool.id, heatShown: true })}
    >
      <span className="tool-title">{titleOf(tool)}</span>
      <span className="bar" />
      <span className="score" />
    </button>
  );
}

function markProvisional(badge: HTMLElement, { view: { reading } }: LiveState): void {
  badge.hidden = !reading?.provisional && !reading?.afresh;
  badge.title = reading?.provisional
    ? 'Frames are being skipped to keep up. Pause for the exact result.'
    : 'The seconds before this are not analysed yet, so the smoother has had to do without them.';
}

function markRare(badge: HTMLElement, { view }: LiveState): void {
  badge.hidden = !view.reading?.rare;
}

export function ToolBars(): ReactElement {
  const tools = useModelLabels();
  const loading = useApp((state) => state.modelLoading);
  return (
    <section>
      <div className="heading">
        <h2>Tools</h2>
        <span className="badges">
          <span
            className="badge"
            ref={useFollower(markRare)}
            title="The model is sure of these tools, but was not trained on them together."
          >
            Rare combination
          </span>
          <span className="badge" ref={useFollower(markProvisional)}>
            Provisional
          </span>
        </span>
      </div>
      {tools?.map((tool, index) => <ToolBar key={tool.id} tool={tool} index={index} />) ?? (
        <p className="quiet">{loading ? 'Loading the model…' : 'No model is loaded. Choose one below.'}</p>
      )}
    </section>
  );
}
