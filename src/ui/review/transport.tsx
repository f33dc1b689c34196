import { Maximize2, Pause, Play, StepBack, StepForward, Volume2, VolumeX, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import { timeOf } from '../../case/frame-table';
import { clockTime, roughDuration } from '../../case/wording';
import { setSweeping } from '../../state/analysis';
import { COMMANDS } from '../../state/commands';
import { setRate } from '../../state/playback';
import { type OpenCase, useApp, useLive } from '../../state/store';
import { CommandButton } from '../common/command-button';
import { LiveText } from '../common/live-text';
import { SpeedPicker } from '../common/speed-picker';

function AnalysisProgress(): ReactElement {
  const { share, secondsLeft } = useLive((live) => live.progress);
  const sweeping = useApp((state) => state.sweeping);
  if (share === 1) return <span className="analysis">Whole case analysed</span>;
  return (
    <span className="analysis">
      {sweeping ? 'Analysing' : 'Analysed'} {Math.floor(100 * share)}%
      {sweeping && secondsLeft !== undefined && `, ${roughDuration(secondsLeft)} left`}
      <progress value={share} aria-label="Analysis of the whole case" />
      <button type="button" onClick={() => setSweeping(!sweeping)}>
        {sweeping ? 'Cancel' : 'Resume'}
      </button>
    </span>
  );
}

export function Transport({ current: { table } }: { current: OpenCase }): ReactElement {
  const playing = useApp((state) => state.playing);
  const rate = useApp((state) => state.rate);
  const muted = useApp((state) => state.muted);
  const analysable = useApp((state) => state.proposals !== undefined);
  return (
    <div className="transport">
      <CommandButton command={COMMANDS.previousFrame} icon={StepBack} />
      <CommandButton
        command={COMMANDS.play}
        icon={playing ? Pause : Play}
        label={playing ? 'Pause' : 'Play'}
        className="primary"
      />
      <CommandButton command={COMMANDS.nextFrame} icon={StepForward} />
      <SpeedPicker rate={rate} choose={setRate} />
      <CommandButton command={COMMANDS.sound} icon={muted ? VolumeX : Volume2} pressed={!muted} />
      <LiveText
        className="position"
        of={({ view }) =>
          `${clockTime(timeOf(table, view.frame))} / ${clockTime(table.duration)} · frame ${view.frame.toLocaleString('en')}`
        }
      />
      {analysable && <AnalysisProgress />}
      <CommandButton command={COMMANDS.zoomOut} icon={ZoomOut} />
      <CommandButton command={COMMANDS.zoomIn} icon={ZoomIn} />
      <CommandButton command={COMMANDS.zoomToFit} icon={Maximize2} />
    </div>
  );
}
