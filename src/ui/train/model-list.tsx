import { Download, Pencil, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { pickFiles } from '../../state/files';
import { chooseModel, exportModel, removeModel, retitleModel, type StoredModel } from '../../state/models';
import { useApp } from '../../state/store';
import { RowActions } from '../common/row-actions';

const ACTIONS = [
  { title: 'Rename', icon: Pencil, run: retitleModel },
  { title: 'Export', icon: Download, run: exportModel },
  { title: 'Delete', icon: Trash2, run: removeModel },
];

/** With no `stored`, the starter. */
function ModelRow({ stored }: { stored?: StoredModel }): ReactElement {
  const inUse = useApp(({ model }) =>
    stored ? model?.fingerprint === stored.id && !model.isStarter : model?.isStarter,
  );
  const loading = useApp((state) => state.modelLoading);
  return (
    <li>
      <label className="method">
        <input
          type="radio"
          name="model"
          checked={inUse === true}
          disabled={loading}
          onChange={() => chooseModel(stored)}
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
  const models = useApp((state) => state.models);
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
          <ModelRow key={stored.id} stored={stored} />
        ))}
        <ModelRow />
      </ul>
    </section>
  );
}
