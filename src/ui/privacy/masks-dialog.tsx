import type { ReactElement } from 'react';
import { previewOf } from '../../state/picture-exports';
import { concealmentIn, screenFor } from '../../state/screening';
import { type OpenCase, playhead, useApp } from '../../state/store';
import { closeDialog, Modal } from '../common/modal';
import { MaskablePicture, MaskList } from './masks';
import { type Task, useTask } from './use-task';
import './privacy.css';

/** The frame on screen with its margins gone, and never blurred, so that any writing left in it can be read. */
const sharpPreview: Task<Blob> = async (progressOf) => {
  const [frame, progress] = [playhead(), progressOf('')];
  const screening = await screenFor([frame], progress);
  const concealment = concealmentIn(useApp.getState(), screening, { blur: false, margins: true });
  return previewOf(frame, { concealment: { ...concealment, masks: [] } }, progress.signal);
};

export function MasksDialog({ current }: { current: OpenCase }): ReactElement {
  const { result, fault } = useTask(sharpPreview);
  return (
    <Modal title="Mask burned-in text" wide>
      <div className="leaving">
        <MaskablePicture current={current} image={result} />
        <MaskList />
      </div>
      <div className="actions">
        <span className="fault">{fault}</span>
        <button type="button" className="primary" data-first onClick={closeDialog}>
          Done
        </button>
      </div>
    </Modal>
  );
}
