import { type ReactElement, useMemo, useState } from 'react';
import { at } from '../../case/arrays';
import { clockTime } from '../../case/wording';
import { IMAGE_RATES, numberingOf, seriesTable } from '../../sources/image-series';
import type { SourceDialog } from '../../state/source-dialogs';
import { counted, someOf } from '../common/format';
import { closeDialog, Modal } from '../common/modal';

export function ImagesDialog({ series, strays, timing, done }: SourceDialog & { kind: 'images' }): ReactElement {
  const numbering = useMemo(() => numberingOf(series), [series]);
  // Numbers that rise by whole seconds' worth are taken to count frames at 25 fps, as Cholec80's do.
  const likely = numbering && numbering.step % 25 === 0 ? Math.max(IMAGE_RATES.least, 25 / numbering.step) : 1;
  const [typed, setTyped] = useState(String(timing?.rate ?? Number(likely.toPrecision(6))));
  const [keepsGaps, setKeepsGaps] = useState(timing?.keepsGaps ?? true);
  const rate = Number(typed.replace(',', '.'));
  const isUsable = rate >= IMAGE_RATES.least && rate <= IMAGE_RATES.most;
  const places = useMemo(() => seriesTable(series, { rate: 1, keepsGaps }).duration, [series, keepsGaps]);
  return (
    <Modal title="Images as a recording">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          closeDialog();
          done({ rate, keepsGaps });
        }}
      >
        <p>
          {counted(series.length, 'image')}, from {at(series, 0).name} to {at(series, series.length - 1).name}.
        </p>
        <label className="row">
          Images each second
          <input
            data-first
            inputMode="decimal"
            value={typed}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setTyped(target.value)}
          />
        </label>
        {numbering && numbering.missing > 0 && (
          <label className="check">
            <input type="checkbox" checked={keepsGaps} onChange={({ target }) => setKeepsGaps(target.checked)} />
            Keep the time of the {counted(numbering.missing, 'missing image')}: the one before stays on show
          </label>
        )}
        <ul className="remarks">
          {isUsable ? (
            <li>The recording will last {clockTime(places / rate)}. CholecT50 has one image each second.</li>
          ) : (
            <li className="fault">
              Give a number from {IMAGE_RATES.least} to {IMAGE_RATES.most}.
            </li>
          )}
          {numbering && numbering.step > 1 && (
            <li>
              The numbers rise by {numbering.step}. If they count frames at 25 fps, the rate is{' '}
              {Number((25 / numbering.step).toFixed(3))}.
            </li>
          )}
          {strays.length > 0 && <li>Not part of the series: {someOf(strays)}.</li>}
          {timing && <li>Labels stay on their images. Undo starts afresh, and the model analyses the case again.</li>}
        </ul>
        <div className="actions">
          <button type="submit" className="primary" disabled={!isUsable}>
            {timing ? 'Apply' : 'Open'}
          </button>
        </div>
      </form>
    </Modal>
  );
}
