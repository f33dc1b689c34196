import type { CSSProperties, ReactElement } from 'react';
import { type Label, titleOf } from '../../case/vocabulary';
import { percent } from '../../case/wording';
import { showPictureOn } from '../../state/playback';
import { showsTool } from '../../state/selectors';
import { type LiveState, type OpenCase, useApp } from '../../state/store';
import { setText, useFollower } from '../common/follower';
import { tinted } from '../common/label-name';
import { GraphOverlay } from '../graph/overlay';
import { useModelLabels } from './use-model-labels';

// In picture widths and heights: names whose peaks are nearer than this would cover each other.
const CROWDED = { x: 0.16, y: 0.06 };

export function ToolName({ tool, index }: { tool: Label; index: number }): ReactElement {
  const shown = useApp((state) => showsTool(state, tool));
  const ref = useFollower<HTMLElement>((name, { view: { reading, mapped } }) => {
    const peak = shown && mapped && reading?.present[index] ? reading.peaks[index] : undefined;
    name.hidden = !peak;
    if (!peak || !reading) return;
    const [x, y] = peak;
    const neighbours = reading.peaks.filter(
      ([otherX, otherY], other) =>
        other < index && reading.present[other] && Math.abs(otherX - x) < CROWDED.x && Math.abs(otherY - y) < CROWDED.y,
    );
    name.style.left = `${100 * x}%`;
    name.style.top = `${100 * y}%`;
    // Slid by its own place in the picture, a name cannot run off either side.
    name.style.translate = `${-100 * x}% ${y < 0.15 !== neighbours.length > 0 ? 45 : -145}%`;
    setText(name, `${titleOf(tool)}, ${percent(reading.scores[index] ?? 0)}`);
  });
  return <span className="tool-name" ref={ref} style={tinted(tool.colour)} />;
}

function describeFrame(picture: HTMLElement, { view }: LiveState): void {
  picture.dataset.frame = String(view.frame);
  picture.dataset.mapFrame = view.mapped ? String(view.reading?.frame) : '';
}

export function Stage({ current }: { current: OpenCase }): ReactElement {
  const tools = useModelLabels();
  return (
    <div className="stage">
      <div
        className="picture"
        ref={useFollower(describeFrame)}
        style={{ '--aspect': current.width / current.height } as CSSProperties}
      >
        <canvas ref={showPictureOn} role="img" aria-label="The recording, with heat maps" />
        {tools?.map((tool, index) => (
          <ToolName key={tool.id} tool={tool} index={index} />
        ))}
        {current.source.kind === 'none' && <p className="no-recording quiet">No recording</p>}
        <GraphOverlay />
      </div>
    </div>
  );
}
