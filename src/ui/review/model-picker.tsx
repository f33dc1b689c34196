import type { ReactElement } from 'react';
import { chooseModel } from '../../state/analysis';
import { pickFiles } from '../../state/files';
import { useApp } from '../../state/store';

export function ModelPicker(): ReactElement {
  const model = useApp((state) => state.model);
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
            if (target.value === 'starter') void chooseModel();
            else pickFiles('.safetensors');
          }}
        >
          <option value="in use">{loading ? 'Loading…' : inUse}</option>
          {!model?.isStarter && <option value="starter">Starter</option>}
          <option value="file">Open an Inception V1 or MobileNetV3 model…</option>
        </select>
      </label>
    </section>
  );
}
