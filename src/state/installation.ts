/** The copy of the app that the browser keeps for use offline, and its updates. */
import { create } from 'zustand';
import { report } from './notices';
import { useApp } from './store';

interface Installation {
  offline?: 'saving' | 'ready' | 'failed';
  /** A newer version, whole and waiting. */
  update?: ServiceWorker;
}

export const useInstallation = create<Installation>(() => ({}));

async function register(): Promise<void> {
  const registration = await navigator.serviceWorker.register('service-worker.js');
  const look = (): void => {
    const { installing, waiting, active } = registration;
    installing?.addEventListener('statechange', look);
    useInstallation.setState({
      offline: active ? 'ready' : installing || waiting ? 'saving' : 'failed',
      update: (active && waiting) ?? undefined,
    });
  };
  registration.addEventListener('updatefound', look);
  look();
}

export function keepForOffline(): void {
  if (import.meta.env.DEV || !navigator.serviceWorker) return;
  navigator.serviceWorker.onmessage = () => report('Trocar is open in another tab or window. Close that, then update.');
  // After the models, so that the download does not hold up the first picture.
  const stop = useApp.subscribe(({ modelLoading }) => {
    if (modelLoading) return;
    stop();
    register().catch(() => useInstallation.setState({ offline: 'failed' }));
  });
}

/** Only this reloads the page. Otherwise an update waits until every tab is closed. */
export function updateNow(): void {
  const { update } = useInstallation.getState();
  if (!update) return;
  update.onstatechange = () => update.state === 'activated' && location.reload();
  update.postMessage('take over');
}
