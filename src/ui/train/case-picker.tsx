import { FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../../state/store';
import { findRecordings, pickFolder } from '../../state/training-data';
import { useTraining } from '../../state/training-store';
import { clockTime } from '../common/format';

const choose = (chosen: string[]): void => useTraining.setState({ chosen, outcome: undefined, losses: {} });

export function CasePicker(): ReactElement {
  const library = useApp((state) => state.library) ?? [];
  const { chosen, folder, sources, settings } = useTraining();
  const rows = [
    ...library.map(({ id, title, reviewed }) => ({ key: id, title, about: `${Math.floor(100 * reviewed)}% reviewed` })),
    ...(folder?.cases ?? []).map(({ key, title, table }) => ({
      key,
      title,
      about: `folder, ${clockTime(table.duration)}`,
    })),
  ];
  const away = library.filter(
    ({ id, recording, handle }) =>
      chosen.includes(id) && recording.kind === 'file' && !handle && !sources.has(recording.fingerprint),
  );
  const all = rows.every(({ key }) => chosen.includes(key));
  return (
    <section aria-label="Cases">
      <div className="heading">
        <h2>Learn from</h2>
        {rows.length > 1 && (
          <button type="button" onClick={() => choose(all ? [] : rows.map(({ key }) => key))}>
            {all ? 'None' : 'All'}
          </button>
        )}
      </div>
      <div className="case-choices" hidden={rows.length === 0}>
        {rows.map(({ key, title, about }) => (
          <label key={key}>
            <input
              type="checkbox"
              checked={chosen.includes(key)}
              onChange={({ target }) =>
                choose(target.checked ? [...chosen, key] : chosen.filter((other) => other !== key))
              }
            />
            <span title={title}>{title}</span>
            <span className="quiet small">{about}</span>
          </label>
        ))}
      </div>
      {rows.length === 0 && <p className="quiet">No case yet. Open a recording, and decide its labels on Annotate.</p>}
      {folder?.remarks.map((remark) => (
        <p key={remark} className="warning small">
          {remark}
        </p>
      ))}
      {away.length > 0 && (
        <p className="quiet small">
          {away.length === 1 ? 'One recording is' : `${away.length} recordings are`} not open.{' '}
          {settings.method === 'quick'
            ? 'Quick training does without those that are analysed.'
            : 'This training needs the pictures.'}
        </p>
      )}
      <div className="buttons">
        <button
          type="button"
          className="worded"
          title="In Cholec80's or CholecT50's layout. Nothing is uploaded."
          onClick={pickFolder}
        >
          <FolderOpen size={16} />
          Data folder…
        </button>
        {away.length > 0 && (
          <button type="button" onClick={findRecordings}>
            Find recordings…
          </button>
        )}
      </div>
    </section>
  );
}
