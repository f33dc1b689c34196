import { Mic, Square, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { frameCount } from '../../case/intervals';
import { clockTime, percent } from '../../case/wording';
import { type Clip, framesOf, LIMITS, OVERLAY_NAMES, OVERLAYS } from '../../lesson/lesson';
import { canPractise } from '../../lesson/practice';
import { offers } from '../../lesson/steps';
import { narrate } from '../../state/teach/clips';
import { editClip } from '../../state/teach/lessons';
import { toggleOverlay } from '../../state/teach/showing';
import { useTeach } from '../../state/teach/store';
import { Button } from './action-button';
import { PausePoints } from './pause-points';
import { Tick } from './tick';

function Narration({ clip: { narration } }: { clip: Clip }): ReactElement {
  const narrating = useTeach((state) => state.narrating);
  const remove = (): void => editClip((each) => ({ ...each, narration: undefined }));
  return (
    <div className="line">
      {narrating ? (
        <Button title="Stop recording" icon={Square} pressed run={narrating.stop} />
      ) : (
        <Button title={narration ? 'Record again' : 'Record narration'} icon={Mic} run={narrate} />
      )}
      <span className="quiet small" role="status">
        {narrating ? 'Speak as the clip plays.' : narration && `Narration of ${clockTime(narration.seconds)}`}
      </span>
      {narration && !narrating && <Button title="Remove the narration" icon={Trash2} iconOnly run={remove} />}
    </div>
  );
}

export function ClipPanel({ clip, index }: { clip: Clip; index: number }): ReactElement {
  const narrating = useTeach((state) => state.narrating !== undefined);
  const type = (field: 'title' | 'notes', text: string): void =>
    editClip((each) => ({ ...each, [field]: text }), field);
  const practisable = canPractise(clip);
  return (
    <aside className="clip-panel" aria-label="The clip">
      <section>
        <input
          type="text"
          className="named"
          aria-label="Title of the clip"
          placeholder={`Clip ${index + 1}: give it a title`}
          maxLength={LIMITS.title}
          value={clip.title}
          onChange={({ target }) => type('title', target.value)}
        />
        <textarea
          aria-label="Notes"
          placeholder="Notes for the teacher's window. They are exported with the lesson."
          rows={3}
          maxLength={LIMITS.notes}
          value={clip.notes}
          onChange={({ target }) => type('notes', target.value)}
        />
        <Narration clip={clip} />
        {clip.blurred.length > 0 && (
          <p className="quiet small">
            {percent(frameCount(clip.blurred) / framesOf(clip))} of it is blurred, as a view outside the body.
            {clip.origin &&
              " If that is wrong, reject the span on the case's Out of body lane, and add the clip again."}
          </p>
        )}
      </section>
      <section inert={narrating}>
        <h2>Overlays</h2>
        <div className="ticks">
          {OVERLAY_NAMES.map((name) => (
            <Tick
              key={name}
              text={OVERLAYS[name]}
              disabled={!offers(clip, name)}
              checked={clip.overlays.includes(name) && offers(clip, name)}
              change={() => toggleOverlay(name)}
            />
          ))}
        </div>
        <p className="quiet small">A filled name is decided. An outlined one is the model's proposal.</p>
      </section>
      <section inert={narrating}>
        <PausePoints clip={clip} />
      </section>
      <section inert={narrating}>
        <h2>Practice</h2>
        <Tick
          text="Learners label this clip first, for a score"
          disabled={!practisable}
          checked={clip.practice && practisable}
          change={(practice) => editClip((each) => ({ ...each, practice }))}
        />
        {!practisable && <p className="quiet small">That needs decided labels to score against.</p>}
      </section>
    </aside>
  );
}
