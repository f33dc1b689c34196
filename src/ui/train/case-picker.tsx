import { FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { clockTime } from '../../case/wording';
import { useApp } from '../../state/store';
import { pickFolder, pickLabelFolder } from '../../state/training-data';
import { useTraining } from '../../state/training-store';
import { FindRecordings } from './find-recordings';

const choose = (chosen: string[]): void => useTraining.setState({ chosen, outcome: undefined, losses: {} });

export function CasePicker(): ReactElement {
  const { target, chosen, folder, labelFolder, sources, settings } = useTraining();
  const forTools = target === 'tools';
  // Tools are learned from pictures, which a case with no recording lacks.
  const library = (useApp((state) => state.library) ?? []).filter(
    ({ recording }) => !forTools || recording.fingerprint,
  );
  const inFolder = forTools
    ? folder?.cases.map(({ table, ...each }) => ({ ...each, seconds: table.duration }))
    : labelFolder?.operations.map(({ scenes, ...each }) => ({ ...each, seconds: scenes.length }));
  const rows = [
    ...library.map(({ id, title, reviewed, recording }) => ({
      key: id,
      title,
      about: forTools ? `${Math.floor(100 * reviewed)}% reviewed` : clockTime(recording.duration),
    })),
    ...(inFolder ?? []).map(({ key, title, seconds }) => ({ key, title, about: `folder, ${clockTime(seconds)}` })),
  ];
  const away = library.filter(
    ({ id, recording, handles, isRecordedHere }) =>
      forTools &&
      chosen.includes(id) &&
      /^(file|images)$/.test(recording.kind) &&
      !handles &&
      !isRecordedHere &&
      !sources.has(recording.fingerprint),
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
      {(forTools ? folder : labelFolder)?.remarks.map((remark) => (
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
          title={`${forTools ? "In Cholec80's or CholecT50's layout" : 'Of label files with phases, and tools or scene graphs'}. Nothing is uploaded.`}
          onClick={forTools ? pickFolder : pickLabelFolder}
        >
          <FolderOpen size={16} />
          Data folder…
        </button>
        <FindRecordings of={away} />
      </div>
    </section>
  );
}
