import type { ReactElement } from 'react';
import { nearestEdge, timeOf } from '../../case/frame-table';
import { clockTime } from '../../case/wording';
import { clockSeconds } from '../../formats/table';
import type { PictureChoices } from '../../state/picture-exports';
import { hasSound, isBlind } from '../../state/selectors';
import { type OpenCase, useApp } from '../../state/store';
import { CommittedInput } from '../common/committed-input';

interface Props {
  current: OpenCase;
  choices: PictureChoices;
  /** The frame in the large picture. */
  shown: number;
  change(change: Partial<PictureChoices>): void;
}

function Edge({
  current: { table },
  choices: { span },
  shown,
  change,
  edge,
}: Props & { edge: 'start' | 'end' }): ReactElement {
  const move = (frame: number): boolean => {
    const moved = { ...span, [edge]: frame };
    const fits = moved.start < moved.end && frame !== span[edge];
    if (fits) change({ span: moved });
    return fits;
  };
  const typed = (text: string): boolean => {
    const seconds = clockSeconds(text.replace(',', '.'));
    return text.trim() !== '' && seconds >= 0 && move(nearestEdge(table, seconds));
  };
  const title = edge === 'start' ? 'Start' : 'End';
  return (
    <div className="edge">
      {title}
      <CommittedInput aria-label={title} value={clockTime(timeOf(table, span[edge]), 2)} commit={typed} />
      <button
        type="button"
        aria-label={`${title} at the frame shown`}
        onClick={() => move(shown + Number(edge === 'end'))}
      >
        Here
      </button>
    </div>
  );
}

export function PictureOptions(props: Props): ReactElement {
  const { choices, change } = props;
  const hasMaps = useApp((state) => state.proposals !== undefined && !isBlind(state));
  const audible = useApp(hasSound);
  const tick = (
    name: 'blur' | 'margins' | 'names' | 'heat' | 'sound',
    text: string,
    available = true,
  ): ReactElement => (
    <label className="check">
      <input
        type="checkbox"
        disabled={!available}
        checked={choices[name]}
        onChange={({ target }) => change({ [name]: target.checked })}
      />
      {text}
    </label>
  );
  return (
    <>
      {choices.target === 'clip' && (
        <div className="edges">
          <Edge {...props} edge="start" />
          <Edge {...props} edge="end" />
        </div>
      )}
      <fieldset>
        <legend>Hide</legend>
        {tick('blur', 'Blur views outside the body')}
        {tick('margins', "Black out everything around the scope's circle")}
      </fieldset>
      {choices.target !== 'images' && (
        <fieldset className="beside">
          <legend>Add</legend>
          {tick('names', 'Names and boxes')}
          {tick('heat', 'Heat maps', hasMaps)}
          {choices.target === 'clip' && tick('sound', 'Sound', audible)}
        </fieldset>
      )}
    </>
  );
}
