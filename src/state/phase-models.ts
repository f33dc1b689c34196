/** The phase model in use, and the names of its prototypes. */
import { tidyName } from '../case/vocabulary';
import { storageFault } from '../storage/autosave';
import { prototypeNames, savePrototypeNames } from '../storage/models';
import { sha256 } from '../video/fingerprint';
import { fetchStarterModel } from '../workers/start';
import { report } from './notices';
import { usePhases } from './phase-store';
import { useApp } from './store';
import { phaser } from './workers';

/** A file, or else the starter. If it cannot be used, this throws and the model in use stays. */
export async function loadPhaseModel(given?: File, title?: string): Promise<void> {
  const file = given ?? (await fetchStarterModel('phases'));
  const [facts, fingerprint] = await Promise.all([phaser.useModel(file), sha256(file)]);
  useApp.setState({
    phaseModel: { ...facts, title: title ?? facts.title, file, fingerprint, isStarter: !given },
    workflow: undefined,
  });
  usePhases.setState({ moment: undefined, names: {} });
  usePhases.setState({ names: await prototypeNames(fingerprint).catch(() => ({})) });
}

/** An empty name brings its description back. */
export function renamePrototype(place: number, typed: string): void {
  const { phaseModel } = useApp.getState();
  const names = { ...usePhases.getState().names, [place]: tidyName(typed) };
  usePhases.setState({ names });
  if (phaseModel)
    savePrototypeNames(phaseModel.fingerprint, names).catch((error: unknown) => report(storageFault(error)));
}
