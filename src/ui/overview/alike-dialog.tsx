import type { ReactElement } from 'react';
import { useMemo } from 'react';
import { type Label, ofKind, titleOf } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import { labelsAt } from '../../review/chronicle';
import { playheadTime } from '../../state/playback';
import { exampleAtPlayhead, momentsLike } from '../../state/review/archive';
import { openMoment } from '../../state/review/moments';
import type { OpenCase } from '../../state/store';
import { Modal } from '../common/modal';
import { BasisMark } from './basis';
import { ArchiveStatus, useFromArchive } from './use-archive';
import { useChronicle } from './use-chronicle';

function sceneText(labels: readonly Label[]): string {
  const tools = ofKind(labels, 'tool').map((tool) => titleOf(tool).toLowerCase());
  return [...ofKind(labels, 'phase').map(titleOf), tools.join(', ') || 'no tool'].join(' · ');
}

export function AlikeDialog({ current }: { current: OpenCase }): ReactElement {
  const chronicle = useChronicle(current);
  // As it was when the dialog opened: the recording may be playing behind it.
  const [time, ask] = useMemo(() => {
    const example = exampleAtPlayhead();
    return [playheadTime(), example && (() => momentsLike(example))] as const;
  }, []);
  const moments = useFromArchive(ask)?.result;
  return (
    <Modal title="Moments like this one">
      <p>
        {clockTime(time)} <span className="quiet">{sceneText(labelsAt(chronicle, time))}</span>
      </p>
      <p className="quiet small">
        {ask
          ? 'The nearest moment of each case, as the model of phases sees them: by the tools, the scene graphs and what came before, and not by the picture.'
          : 'This moment is not analysed or labelled yet. Try again once it is.'}{' '}
        {ask && <ArchiveStatus />}
      </p>
      <div className="choices-list">
        {moments?.map(({ id, title, time, labels, distance, basis }) => (
          <button type="button" className="choice" key={id} onClick={() => openMoment(id, time)}>
            <span className="words">
              <strong>
                {id === current.id ? 'This case' : title} at {clockTime(time)}
              </strong>
              <span className="quiet small">
                {sceneText(labels)} <BasisMark basis={basis} />
              </span>
            </span>
            <span className="quiet small">distance {distance.toFixed(2)}</span>
          </button>
        ))}
      </div>
      {moments?.length === 0 && (
        <p className="quiet">Nothing so far. Each case that you analyse or label joins the search.</p>
      )}
    </Modal>
  );
}
