import { Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { addLabel, adoptPreset, changeLabel, removeLabel } from '../../case/document-edits';
import { PRESETS } from '../../case/presets';
import { type Kind, ofKind, type Word } from '../../case/vocabulary';
import { COMMANDS } from '../../state/commands';
import { edit } from '../../state/saving';
import { useApp } from '../../state/store';
import { AddForm } from '../common/add-form';
import { CommandButton } from '../common/command-button';
import { CommittedInput } from '../common/committed-input';
import { Modal } from '../common/modal';
import { useWords } from '../graph/use-scene';

const HEADINGS: Record<Kind, string> = {
  tool: 'Tools',
  phase: 'Phases',
  anatomy: 'Anatomy, in scene graphs',
  verb: 'Verbs, in scene graphs',
};

function LabelRow({ label }: { label: Word }): ReactElement {
  const field = (name: 'colour' | 'name' | 'definition', type = 'text'): ReactElement => (
    <CommittedInput
      type={type}
      aria-label={`${label.name}: ${name}`}
      placeholder={name}
      value={label[name]}
      commit={(value) =>
        edit(`Change the ${name} of ${label.name}`, (document) => changeLabel(document, label.id, { [name]: value }))
      }
    />
  );
  const remove = (): void => {
    edit(`Remove ${label.name}`, (document) => removeLabel(document, label));
    useApp.setState({ selection: undefined, solo: undefined });
  };
  return (
    <div className="label-row">
      {field('colour', 'color')}
      {field('name')}
      {field('definition')}
      <button
        type="button"
        className="icon"
        aria-label={`Remove ${label.name}`}
        title="Remove it, with all that is labelled with it"
        onClick={remove}
      >
        <Trash2 size={16} />
      </button>
    </div>
  );
}

export function VocabularyDialog(): ReactElement {
  const labels = useWords();
  return (
    <Modal title="This case's vocabulary" wide>
      <div className="actions">
        <span className="quiet small">A preset brings its words, and removes those that nothing is labelled with.</span>
        {Object.entries(PRESETS).map(([name, preset]) => (
          <button
            type="button"
            key={name}
            onClick={() => edit(`Use the ${name.toLowerCase()} preset`, (document) => adoptPreset(document, preset))}
          >
            {name}
          </button>
        ))}
      </div>
      {(Object.keys(HEADINGS) as Kind[]).map((kind) => (
        <section key={kind}>
          <h3>{HEADINGS[kind]}</h3>
          {ofKind(labels, kind).map((label) => (
            <LabelRow key={label.id} label={label} />
          ))}
          <AddForm what={kind} add={(name) => edit(`Add ${name}`, (document) => addLabel(document, kind, name))} />
        </section>
      ))}
      <div className="actions">
        <span className="quiet small">
          Intervals follow a rename, and go with a removed label. A new tool starts unreviewed throughout.
        </span>
        <CommandButton command={COMMANDS.undo} text="Undo" />
      </div>
    </Modal>
  );
}
