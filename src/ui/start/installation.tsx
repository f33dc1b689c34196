import { CircleAlert, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import { browserLacks } from '../../platform/lacks';
import { backendChoice } from '../../state/analysis';
import { updateNow, useInstallation } from '../../state/installation';
import { useApp } from '../../state/store';
import { useTeach } from '../../state/teach/store';
import { useTraining } from '../../state/training-store';
import './installation.css';

const OFFLINE = {
  saving: 'Saving Trocar for use offline…',
  ready: 'Ready to work offline',
  failed: 'Not saved for use offline: the browser refused, or the download failed. Reload to try again',
};

export function OfflineStatus(): ReactElement | undefined {
  const offline = useInstallation((state) => state.offline);
  return offline && <span> · {OFFLINE[offline]}</span>;
}

/** On the start screen alone, so that an update is never offered over an open case. */
export function BrowserNotes(): ReactElement {
  const hasUpdate = useInstallation((state) => state.update !== undefined);
  const hasJob = useApp((state) => state.job !== undefined);
  const isTraining = useTraining((state) => state.run !== undefined);
  const isCutting = useTeach((state) => state.tasks.length > 0);
  const hasNoGpu = useApp((state) => state.compute?.backend === 'wasm') && backendChoice() === 'auto';
  return (
    <>
      {browserLacks().map((lack) => (
        <div key={lack} className="notice browser-note" role="note">
          <CircleAlert size={18} color="var(--warning)" />
          <span>{lack}</span>
        </div>
      ))}
      {hasUpdate && !hasJob && !isTraining && !isCutting && (
        <div className="notice browser-note" role="status">
          <RefreshCw size={18} color="var(--accent)" />
          <span>A new version of Trocar is ready. Your cases stay as they are.</span>
          <button type="button" onClick={updateNow}>
            Update now
          </button>
        </div>
      )}
      {hasNoGpu && (
        <p className="quiet small footnote">
          This browser offers Trocar no graphics card (WebGPU), so the models run on the processor.
        </p>
      )}
    </>
  );
}
