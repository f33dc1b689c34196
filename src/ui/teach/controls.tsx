import { ArrowUpRight, Eraser, Flashlight, Pause, Pencil, Play, Volume2, VolumeX, ZoomIn } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { timeOf } from '../../case/frame-table';
import { clockTime } from '../../case/wording';
import { type Clip, framesOf, OVERLAY_NAMES, OVERLAYS, tableOf } from '../../lesson/lesson';
import { offers } from '../../lesson/steps';
import { ACTIONS } from '../../state/teach/actions';
import { cycleZoom } from '../../state/teach/pointing';
import { RATES, setRate } from '../../state/teach/projector';
import { scrub } from '../../state/teach/showing';
import { shownOf, useStage, useTeach } from '../../state/teach/store';
import { SpeedPicker } from '../common/speed-picker';
import { ActionButton } from './action-button';

const TOOLS = { pen: Pencil, arrow: ArrowUpRight, spotlight: Flashlight };

export const timeIn = (clip: Clip, frame: number, decimals = 1): string =>
  clockTime(timeOf(tableOf(clip), frame), decimals);

export function Scrubber({ clip, locked }: { clip: Clip; locked?: boolean }): ReactElement {
  const [frame, playing] = [useStage((state) => state.frame), useStage((state) => state.playing)];
  const last = framesOf(clip) - 1;
  return (
    <div className="lesson-scrubber">
      <ActionButton action={ACTIONS.play} icon={playing ? Pause : Play} disabled={locked} />
      <div className="lesson-track">
        <input
          type="range"
          aria-label="Place in the clip"
          aria-valuetext={timeIn(clip, frame)}
          max={last}
          value={frame}
          disabled={locked}
          onChange={({ target }) => scrub(Number(target.value))}
          onPointerUp={({ currentTarget }) => currentTarget.blur()}
        />
        {clip.pauses.map((pause) => (
          <i key={pause.frame} style={{ left: `calc(8px + (100% - 16px) * ${pause.frame / (last || 1)})` }} />
        ))}
      </div>
      <span className="quiet">
        {timeIn(clip, frame)} / {timeIn(clip, last + 1)}
      </span>
    </div>
  );
}

export function StageTools({ clip, children }: { clip: Clip; children?: ReactNode }): ReactElement {
  const [rate, tool] = [useStage((state) => state.rate), useStage((state) => state.tool)];
  const [zoomed, muted] = [useStage((state) => state.zoom.scale > 1), useStage((state) => state.muted)];
  const hasMarks = useStage(({ frame }) =>
    clip.pauses.some((pause) => pause.frame === frame && pause.marks.length > 0),
  );
  return (
    <div className="lesson-tools">
      <SpeedPicker rate={rate} rates={RATES} choose={setRate} />
      <ActionButton action={{ ...ACTIONS.zoom, run: () => cycleZoom([0.5, 0.5]) }} icon={ZoomIn} pressed={zoomed} />
      {(Object.keys(TOOLS) as (keyof typeof TOOLS)[]).map((name) => (
        <ActionButton key={name} action={ACTIONS[name]} icon={TOOLS[name]} pressed={tool === name} />
      ))}
      <ActionButton action={ACTIONS.erase} icon={Eraser} disabled={!hasMarks} />
      {clip.narration && <ActionButton action={ACTIONS.mute} icon={muted ? VolumeX : Volume2} />}
      {children}
    </div>
  );
}

export function OverlayButtons({ clip }: { clip: Clip }): ReactElement {
  const shown = useTeach(shownOf);
  return (
    <fieldset className="overlay-buttons" aria-label="Overlays">
      {OVERLAY_NAMES.filter((name) => offers(clip, name)).map((name) => (
        <ActionButton key={name} action={ACTIONS[name]} text={OVERLAYS[name]} pressed={shown.includes(name)} />
      ))}
    </fieldset>
  );
}
