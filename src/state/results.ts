/** Importing what `trocar analyze --out` wrote. */
import { readResult } from '../formats/result-file';
import { storageFault } from '../storage/autosave';
import { storeResult } from '../storage/results';
import { followCase } from './analysis';
import { modelsSettled } from './models';
import { hint, runJob } from './notices';
import { useApp } from './store';

const FAULTS_SHOWN = 3;

/** One that does not fit is named, and the rest go on. */
export function importResults(files: readonly File[]): Promise<void> {
  return runJob('Importing results', async ({ signal, progressed }) => {
    await modelsSettled();
    const count = { added: 0, joined: 0, foreign: 0 };
    const faults: string[] = [];
    for (const [index, file] of files.entries()) {
      signal.throwIfAborted();
      try {
        const result = await readResult(file, file.name);
        const { current, model } = useApp.getState();
        const isOpen = current?.recording.fingerprint === result.recording.fingerprint;
        // Or the analysis that is under way would save its part over the whole.
        if (isOpen) useApp.setState({ proposals: undefined });
        const isNew = await storeResult(result, file.name).finally(() => isOpen && followCase());
        count[isNew ? 'added' : 'joined']++;
        if (result.analysis.model !== model?.fingerprint) count.foreign++;
      } catch (error) {
        faults.push(storageFault(error));
      }
      progressed((index + 1) / files.length);
    }
    if (faults.length < files.length)
      hint(
        `Results imported, as proposals. New cases: ${count.added}. Already in the library: ${count.joined}.${count.added > 0 ? ' Open a recording, and it finds its case.' : ''}`,
      );
    const problems = faults.slice(0, FAULTS_SHOWN);
    if (faults.length > FAULTS_SHOWN) problems.push(`${faults.length - FAULTS_SHOWN} more were left out too.`);
    if (count.foreign > 0)
      problems.push(
        `Made with another model than the one in use: ${count.foreign}. They are kept, and show under that model. Choose it, or drop its file here.`,
      );
    if (problems.length > 0) throw new Error(problems.join(' '));
  });
}
