import type { ReactElement } from 'react';
import { laneOf } from '../../case/document';
import { itemAt } from '../../case/intervals';
import { type Lanes, runsOf } from '../../case/lanes';
import { type Label, ofKind, titleOf } from '../../case/vocabulary';
import { percent } from '../../case/wording';
import { type Clip, framesOf } from '../../lesson/lesson';
import { answerLanes, meanOverlap, practisedLabels, scoresOf } from '../../lesson/practice';
import { handIn, next, toggleLabel } from '../../state/teach/showing';
import { useStage } from '../../state/teach/store';
import { tinted } from '../common/label-name';
import { Button } from './action-button';

interface Props {
  clip: Clip;
  lanes: Lanes;
}

function Bar({ clip, lanes, label, className = '' }: Props & { label: Label; className?: string }): ReactElement {
  const share = (frames: number): string => `${(100 * frames) / framesOf(clip)}%`;
  return (
    <span className={`bar ${className}`}>
      {runsOf(lanes, laneOf(label))
        .filter(({ value }) => value === label.id)
        .map(({ start, end }) => (
          <i key={start} style={{ left: share(start), width: share(end - start) }} />
        ))}
    </span>
  );
}

function LabelButton({ clip, lanes, label, shortcut }: Props & { label: Label; shortcut?: string }): ReactElement {
  const isOn = useStage(({ frame }) => itemAt(runsOf(lanes, laneOf(label)), frame)?.value === label.id);
  return (
    <button type="button" aria-pressed={isOn} style={tinted(label.colour)} onClick={() => toggleLabel(label)}>
      {shortcut && <kbd>{shortcut}</kbd>}
      <span>{titleOf(label)}</span>
      <Bar {...{ clip, lanes, label }} />
    </button>
  );
}

function Comparison({ clip, lanes }: Props): ReactElement {
  const scores = scoresOf(clip, lanes);
  return (
    <section className="quiz practice" aria-label="Practice">
      <h2 role="status">{percent(meanOverlap(scores))} overlap with the teacher</h2>
      <p className="quiet advice">Yours is the upper bar, and the teacher's the white one.</p>
      <ul className="answers">
        {scores.map(({ label, overlap }) => (
          <li key={label.id} style={tinted(label.colour)}>
            <span>{titleOf(label)}</span>
            {percent(overlap)}
            <Bar {...{ clip, lanes, label }} />
            <Bar {...{ clip, label }} lanes={answerLanes(clip)} className="teacher" />
          </li>
        ))}
      </ul>
      <Button title="Go on" primary run={next} />
    </section>
  );
}

export function PracticeCard({ clip, lanes, scored }: Props & { scored: boolean }): ReactElement {
  if (scored) return <Comparison clip={clip} lanes={lanes} />;
  const labels = practisedLabels(clip);
  return (
    <section className="quiz practice" aria-label="Practice">
      <h2>Label this clip</h2>
      <p className="quiet advice">Play it. Press a label where it begins, and again where it ends.</p>
      <div className="answers">
        {(['tool', 'phase'] as const).flatMap((kind) =>
          ofKind(labels, kind).map((label, index) => (
            <LabelButton
              key={label.id}
              {...{ clip, lanes, label }}
              shortcut={index < 9 ? `${kind === 'phase' ? '⇧' : ''}${index + 1}` : undefined}
            />
          )),
        )}
      </div>
      <Button title="Score my labels" primary run={handIn} />
    </section>
  );
}
