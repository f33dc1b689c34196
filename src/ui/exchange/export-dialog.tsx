import { Fragment, type ReactElement, useState } from 'react';
import { IMAGE_FOLDER } from '../../formats/image-folder';
import { caveats, FORMATS } from '../../formats/write';
import { finishStarted } from '../../state/editing';
import { exportCase, sheetOf, type Target } from '../../state/exporting';
import { showPictureExport } from '../../state/picture-exports';
import { activeSet, hasPictures } from '../../state/selectors';
import { type OpenCase, type PictureTarget, useApp } from '../../state/store';
import { closeDialog, Modal } from '../common/modal';
import './exchange.css';

const CHOICES = { ...FORMATS, images: IMAGE_FOLDER };
const TITLES = {
  trocar: { title: 'Trocar case file' },
  ...CHOICES,
  clip: { title: 'Clip (MP4)' },
  still: { title: 'Still (PNG)' },
};

/** Each group's heading, by its first format. */
const GROUPS: Record<string, string> = {
  trocar: 'Everything',
  csv: 'Tools and phases',
  cholect50: 'Scene graphs and boxes',
  'm2cai-pred': "The model's confidences",
  images: 'Pictures',
};

const REMARKS = {
  trocar: [
    "It holds every label set with its scene graphs, the notes, the masks and out-of-body spans, the vocabulary, the case's name and the model's analysis, kept apart from the labels.",
    'It holds no video, no file name and no undo history.',
  ],
  clip: ['The selection, or any stretch that you choose next, with or without names and heat maps.'],
  still: ['The frame on screen, with or without names and heat maps.'],
};

const isPicture = (target: string): target is PictureTarget => ['images', 'clip', 'still'].includes(target);
const holdsLabels = (target: string): target is keyof typeof CHOICES => target in CHOICES;

export function ExportDialog({ current }: { current: OpenCase }): ReactElement {
  const state = useApp();
  const [target, setTarget] = useState<Target | PictureTarget>('trocar');
  const [wanted, setWanted] = useState(false);
  const mayInclude =
    holdsLabels(target) &&
    target !== 'm2cai-pred' &&
    CHOICES[target].holds.some((content) => content === 'tools' || content === 'phases');
  const included = wanted && mayInclude;
  const lines = !holdsLabels(target)
    ? REMARKS[target]
    : [
        ...(target === 'm2cai-pred'
          ? []
          : [
              `It holds the set "${activeSet(state).name}". Unreviewed proposals are ${included ? 'in it, as if accepted' : 'not in it'}.`,
            ]),
        ...caveats(CHOICES[target], sheetOf(state, current, included)),
        'Only the case file keeps other sets, definitions, and whether a label was accepted or set by a person.',
      ];
  return (
    <Modal title="Export">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (isPicture(target)) return showPictureExport(target, included);
          finishStarted();
          closeDialog();
          void exportCase(target, included);
        }}
      >
        <fieldset className="formats" aria-label="Format">
          {Object.entries(TITLES).map(([name, { title }]) => (
            <Fragment key={name}>
              {GROUPS[name] && <h3 data-group={name}>{GROUPS[name]}</h3>}
              <label>
                <input
                  type="radio"
                  name="format"
                  data-first={name === 'trocar' || undefined}
                  disabled={isPicture(name) && !hasPictures(state)}
                  checked={name === target}
                  onChange={() => setTarget(name as Target)}
                />
                {title}
              </label>
            </Fragment>
          ))}
        </fieldset>
        <label className="check">
          <input
            type="checkbox"
            disabled={!mayInclude || !(state.proposals || state.workflow)}
            checked={included}
            onChange={({ target }) => setWanted(target.checked)}
          />
          Include unreviewed proposals
        </label>
        <ul className="remarks">
          {lines.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
        <div className="actions">
          <button type="submit" className="primary">
            {isPicture(target) ? 'Check the pictures' : 'Export'}
          </button>
        </div>
      </form>
    </Modal>
  );
}
