import { Download, Pencil, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { pickFiles } from '../../state/files';
import {
  chooseModel,
  exportModel,
  modelFor,
  removeModel,
  retitleModel,
  type StoredModel,
  type Target,
} from '../../state/models';
import { useApp } from '../../state/store';
import { useTraining } from '../../state/training-store';
import { RowActions } from '../common/row-actions';

const ACTIONS = [
  { title: 'Rename', icon: Pencil, run: retitleModel },
  { title: 'Export', icon: Download, run: exportModel },
  { title: 'Delete', icon: Trash2, run: removeModel },
];

/** With no `stored`, the starter. */
function ModelRow({ target, stored }: { target: Target; stored?: StoredModel }): ReactElement {
  const inUse = useApp((state) => {
    const model = modelFor(state, target);
    return stored ? model?.fingerprint === stored.id && !model.isStarter : model?.isStarter;
  });
  const loading = useApp((state) => state.modelLoading);
  return (
    <li>
      <label className="method">
        <input
          type="radio"
          name="model"
          checked={inUse === true}
          disabled={loading}
          onChange={() => chooseModel(target, stored)}
        />
        <strong>{stored?.title ?? 'Starter'}</strong>
        <span className="quiet small">
          {stored ? `${stored.about}, ${new Date(stored.addedAt).toLocaleDateString()}` : 'Comes with Trocar'}
        </span>
      </label>
      {stored && <RowActions actions={ACTIONS} of={stored} />}
    </li>
  );
}

export function ModelList(): ReactElement {
  const target = useTraining((state) => state.target);
  const models = useApp((state) => state.models).filter((stored) => stored.target === target);
  return (
    <section aria-label="Models">
      <div className="heading">
        <h2>Model in use</h2>
        <button type="button" onClick={() => pickFiles('.safetensors')}>
          Import…
        </button>
      </div>
      <ul>
        {models.map((stored) => (
          <ModelRow key={stored.id} target={target} stored={stored} />
        ))}
        <ModelRow target={target} />
      </ul>
    </section>
  );
}
