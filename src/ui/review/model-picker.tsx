import type { ReactElement } from 'react';
import { pickFiles } from '../../state/files';
import { chooseModel } from '../../state/models';
import { useApp } from '../../state/store';

export function ModelPicker(): ReactElement {
  const model = useApp((state) => state.model);
  const models = useApp((state) => state.models).filter(({ target }) => target === 'tools');
  const loading = useApp((state) => state.modelLoading);
  const inUse = model ? `${model.title} (${model.backbone})` : 'None';
  return (
    <section>
      <label className="field">
        Model
        <select
          value="in use"
          disabled={loading}
          onChange={({ target }) => {
            target.blur();
            if (target.value === 'file') pickFiles('.safetensors');
            else
              void chooseModel(
                'tools',
                models.find(({ id }) => id === target.value),
              );
          }}
        >
          <option value="in use">{loading ? 'Loading…' : inUse}</option>
          {models
            .filter(({ id }) => id !== model?.fingerprint)
            .map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          {!model?.isStarter && <option value="starter">Starter</option>}
          <option value="file">Open an Inception V1 or MobileNetV3 model…</option>
        </select>
      </label>
    </section>
  );
}
