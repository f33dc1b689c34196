import { Camera, Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { frameAt, timeOf } from '../../case/frame-table';
import { clockTime } from '../../case/wording';
import type { Chronicle } from '../../review/chronicle';
import { type Criterion, SAFETY_CRITERIA, safetyMoments } from '../../review/moments';
import { assessSafety, playMoment, showFrame } from '../../state/review/moments';
import { type OpenCase, playhead, useApp } from '../../state/store';
import { BlobImage } from '../common/blob-image';
import { BasisMark } from './basis';
import { useThumbnails } from './use-thumbnails';

export function Safety({ current, chronicle }: { current: OpenCase; chronicle: Chronicle }): ReactElement {
  const { table, source } = current;
  const view = useApp((state) => state.history.document.safety[0]);
  const readOnly = useApp((state) => state.readOnly);
  const { clipper, times = [] } = safetyMoments(chronicle) ?? {};
  const offered = [...new Set(times.map((time) => frameAt(table, time)))];
  const chosen = view?.frame ?? undefined;
  const thumbnails = useThumbnails(current, [chosen ?? [], offered].flat());
  const still = (frame: number): ReactElement => {
    const image = thumbnails.get(frame);
    return (
      <button type="button" key={frame} className="still" onClick={() => showFrame(frame)}>
        <span className="thumbnail">{image && <BlobImage image={image} />}</span>
        <span className="small">{clockTime(timeOf(table, frame))}</span>
      </button>
    );
  };
  return (
    <>
      <section aria-label="Before the clipper">
        <h2>Before the clipper</h2>
        {clipper ? (
          <>
            <p className="quiet small">
              It first appears at {clockTime(clipper.time)}. <BasisMark basis={clipper.basis} />
            </p>
            <div className="stills">{offered.map(still)}</div>
            <button type="button" className="worded" onClick={() => playMoment(times[0] ?? 0)}>
              <Play size={16} /> Play these moments
            </button>
          </>
        ) : (
          <p className="quiet small">No clipper is seen in this case so far. Find the view on the timeline.</p>
        )}
      </section>
      <section aria-label="Critical View of Safety">
        <h2>Critical View of Safety</h2>
        {Object.entries(SAFETY_CRITERIA).map(([criterion, text]) => (
          <label key={criterion} className="criterion">
            <input
              type="checkbox"
              disabled={readOnly}
              checked={view?.[criterion as Criterion] ?? false}
              onChange={({ target }) => assessSafety({ [criterion]: target.checked })}
            />
            {text}
          </label>
        ))}
        {source.kind !== 'none' && (
          <div className="chosen-view">
            {chosen !== undefined && still(chosen)}
            <button
              type="button"
              className="worded"
              disabled={readOnly}
              onClick={() => assessSafety({ frame: playhead() })}
            >
              <Camera size={16} /> Use this frame
            </button>
            {chosen !== undefined && (
              <button type="button" disabled={readOnly} onClick={() => assessSafety({ frame: null })}>
                Use none
              </button>
            )}
          </div>
        )}
        <p className="quiet small">
          You judge this; the model does not. Your ticks and your still go into the summary.
        </p>
      </section>
    </>
  );
}
