import { Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { putSet, removeSet } from '../../case/document-edits';
import { addSet, chooseSet } from '../../state/comparing';
import { edit } from '../../state/saving';
import { activeSet } from '../../state/selectors';
import { MODEL, useApp } from '../../state/store';
import { AddForm } from '../common/add-form';
import { CommittedInput } from '../common/committed-input';
import { Modal } from '../common/modal';

export function SetsDialog(): ReactElement {
  const sets = useApp((state) => state.history.document.sets);
  const own = useApp(activeSet);
  const comparedWith = useApp((state) => state.comparedWith);
  return (
    <Modal title="Label sets">
      <p className="quiet">Each person's labels are a set of their own. Choose the one to edit.</p>
      {sets.map((set) => (
        <div key={set.id} className="set-choice">
          <input
            type="radio"
            name="set"
            aria-label={`Edit ${set.name}`}
            checked={set === own}
            onChange={() => chooseSet(set.id)}
          />
          <CommittedInput
            aria-label={`Name of ${set.name}`}
            value={set.name}
            commit={(name) =>
              name.trim() !== '' && edit('Rename a set', (document) => putSet(document, { ...set, name: name.trim() }))
            }
          />
          <button
            type="button"
            className="icon"
            aria-label={`Remove ${set.name}`}
            disabled={sets.length === 1}
            onClick={() => edit(`Remove ${set.name}`, (document) => removeSet(document, set.id))}
          >
            <Trash2 size={16} />
          </button>
        </div>
      ))}
      <AddForm what="set" add={(name) => addSet(name.trim())} />
      <label className="row">
        Compare with
        <select
          data-first
          disabled={own.blind}
          value={own.blind ? '' : (comparedWith ?? '')}
          onChange={({ target }) => useApp.setState({ comparedWith: target.value || undefined })}
        >
          <option value="">{own.blind ? 'Nothing, in blind mode' : 'Nothing'}</option>
          <option value={MODEL}>The model</option>
          {sets
            .filter((set) => set !== own)
            .map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
        </select>
      </label>
    </Modal>
  );
}
