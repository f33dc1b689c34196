import { type ReactElement, useMemo, useState } from 'react';
import { at } from '../../case/arrays';
import { messageOf } from '../../case/errors';
import { findLabel, MAX_LABELS, nameKey } from '../../case/vocabulary';
import { defaultMapping, distinctLabels, type Mapping } from '../../formats/import';
import type { Found } from '../../formats/model';
import type { LabelFile } from '../../formats/read';
import { finishImport, rehearse } from '../../state/importing';
import { activeSet } from '../../state/selectors';
import { type OpenCase, useApp } from '../../state/store';
import { counted } from '../common/format';
import { Modal } from '../common/modal';
import { NameMapping } from './name-mapping';

function contentsOf(found: Found): string {
  const counts = {
    span: found.spans.filter(({ absent }) => !absent).length,
    label: distinctLabels([found]).length,
    graph: found.moments?.length ?? 0,
    note: found.notes?.length ?? 0,
  };
  return Object.entries(counts)
    .filter(([what, count]) => count > 0 || what === 'span')
    .map(([what, count]) => counted(count, what))
    .join(', ');
}

export function ImportDialog({ current, files }: { current: OpenCase; files: LabelFile[] }): ReactElement {
  const document = useApp((state) => state.history.document);
  const own = useApp(activeSet);
  const [parts, setParts] = useState(files.map(() => 0));
  const [mappings, setMappings] = useState(new Map<string, Mapping>());
  const [typedRate, setTypedRate] = useState(
    String(files.flatMap((file) => file.parts).find(({ unit }) => unit === 'ticks')?.rate ?? ''),
  );
  const [silenceIsAbsence, setSilenceIsAbsence] = useState(true);
  const [newSet] = useState(() => crypto.randomUUID());
  const [set, setSet] = useState(own.id);
  const [typedName, setTypedName] = useState('');
  const neutralName = `Imported labels ${document.sets.length}`;

  const founds = useMemo(() => files.map((file, index) => at(file.parts, at(parts, index))), [files, parts]);
  const unknown = distinctLabels(founds).filter(({ name }) => !findLabel(document.labels, name));
  const outcome = useMemo(() => {
    // Never the file's name, which is often the recording's and so the patient's.
    const setName = set === newSet ? typedName.trim() || neutralName : undefined;
    try {
      return rehearse(document, current.table, {
        founds,
        copies: files.flatMap(({ whole }) => (whole?.recording.fingerprint ? whole.document : [])),
        set,
        setName,
        mappings,
        silenceIsAbsence,
        rate: Number(typedRate.replace(',', '.')) || undefined,
      });
    } catch (error) {
      return messageOf(error);
    }
  }, [document, current, files, founds, set, newSet, typedName, neutralName, mappings, silenceIsAbsence, typedRate]);
  const remarks = [
    ...new Set([
      ...founds.flatMap((found) => found.remarks ?? []),
      ...(typeof outcome === 'string' ? [] : outcome.remarks),
    ]),
  ];

  return (
    <Modal title="Import labels">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (typeof outcome !== 'string') finishImport(outcome.document, set);
        }}
      >
        {files.map((file, index) => (
          <div key={file.name} className="found">
            <strong>{file.name}</strong>
            <span className="quiet">
              {file.format}: {contentsOf(at(founds, index))}
            </span>
            {file.parts.length > 1 && (
              <select
                aria-label={`Part of ${file.name}`}
                value={parts[index]}
                onChange={({ target }) => setParts(parts.with(index, Number(target.value)))}
              >
                {[...file.parts.entries()].map(([number, { part }]) => (
                  <option key={number} value={number}>
                    {part}
                  </option>
                ))}
              </select>
            )}
          </div>
        ))}
        {unknown.length > 0 && <h3>Names that this case does not have</h3>}
        {unknown.slice(0, MAX_LABELS).map((label) => (
          <NameMapping
            key={label.name}
            name={label.name}
            labels={document.labels}
            mapping={mappings.get(nameKey(label.name)) ?? defaultMapping(label)}
            change={(mapping) => setMappings(new Map(mappings).set(nameKey(label.name), mapping))}
          />
        ))}
        <h3>How</h3>
        {founds.some(({ unit }) => unit === 'ticks') && (
          <label className="row">
            Its project's frame rate
            <input
              inputMode="decimal"
              placeholder="24, unless it was changed"
              value={typedRate}
              onChange={({ target }) => setTypedRate(target.value)}
            />
          </label>
        )}
        <label className="row">
          Into
          <select value={set} onChange={({ target }) => setSet(target.value)}>
            <option value={own.id}>{own.name}, over what is there</option>
            <option value={newSet}>A new set, to compare with</option>
          </select>
        </label>
        {set === newSet && (
          <label className="row">
            The new set's name
            <input placeholder={neutralName} value={typedName} onChange={({ target }) => setTypedName(target.value)} />
          </label>
        )}
        {founds.some(({ explicit }) => !explicit) && (
          <label className="check">
            <input
              type="checkbox"
              checked={silenceIsAbsence}
              onChange={({ target }) => setSilenceIsAbsence(target.checked)}
            />
            Time with no tool labelled is reviewed, and has no tool
          </label>
        )}
        <ul className="remarks">
          {remarks.map((remark) => (
            <li key={remark}>{remark}</li>
          ))}
          {typeof outcome === 'string' && <li className="fault">{outcome}</li>}
        </ul>
        <div className="actions">
          <button type="submit" className="primary" data-first disabled={typeof outcome === 'string'}>
            Import
          </button>
        </div>
      </form>
    </Modal>
  );
}
