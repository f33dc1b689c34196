import { ArrowLeft, Pause, Play, SkipBack, SkipForward } from 'lucide-react';
import { type CSSProperties, type ReactElement, useCallback, useEffect } from 'react';
import { at } from '../../case/arrays';
import { ofKind, titleOf } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import { timeAt } from '../../review/alignment';
import { labelsAt } from '../../review/chronicle';
import { PAIR_COMMANDS } from '../../state/review/commands';
import { movePair, runPair, type Side, showSideOn, usePair } from '../../state/review/pair';
import type { Source } from '../../video/recording';
import { CommandButton } from '../common/command-button';
import { LabelName, tinted } from '../common/label-name';
import { SpeedPicker } from '../common/speed-picker';
import { AlignedTimeline } from './aligned-timeline';
import './pair.css';

function Picture({ side, place, source }: { side: Side; place: number; source: Source }): ReactElement {
  const ref = useCallback((canvas: HTMLCanvasElement) => showSideOn(canvas, place, source), [place, source]);
  return (
    <div className="picture" style={{ '--aspect': side.aspect } as CSSProperties}>
      <canvas ref={ref} role="img" aria-label={side.title} />
    </div>
  );
}

function Pane({ side, place }: { side: Side; place: number }): ReactElement {
  const { time, isWaiting } = timeAt(
    at(usePair((state) => state.alignment).pieces, place),
    usePair((state) => state.place),
  );
  return (
    <section className="pane" aria-label={side.title}>
      <div className="stage">
        {side.source ? (
          <Picture side={side} place={place} source={side.source} />
        ) : side.find ? (
          <button type="button" onClick={side.find}>
            Choose the recording of {side.title}
          </button>
        ) : (
          <p className="quiet">No recording</p>
        )}
        {isWaiting && <span className="badge">Waiting for the other</span>}
      </div>
      <p className="caption">
        <strong>{side.title}</strong>
        <span className="quiet">
          {clockTime(time)} / {clockTime(side.chronicle.duration)}
        </span>
        {ofKind(labelsAt(side.chronicle, time), 'tool').map((tool) => (
          <LabelName key={tool.id} label={tool} />
        ))}
      </p>
    </section>
  );
}

function Phases(): ReactElement {
  const phases = usePair((state) => state.alignment.phases);
  const now = usePair(({ place }) => phases.findLastIndex(({ start }) => start <= place));
  return (
    <nav className="pair-phases" aria-label="Phases">
      {phases.map(({ label, start, lengths }, index) => (
        <button
          type="button"
          key={label.id}
          style={tinted(label.colour)}
          aria-current={index === now}
          onClick={() => movePair(start)}
        >
          <strong>{titleOf(label)}</strong>
          <span className="quiet">
            {lengths.map((length) => (length > 0 ? clockTime(Math.round(length)) : 'none')).join(' | ')}
          </span>
        </button>
      ))}
    </nav>
  );
}

export function PairScreen(): ReactElement {
  useEffect(runPair, []);
  const sides = usePair((state) => state.sides);
  const playing = usePair((state) => state.playing);
  const rate = usePair((state) => state.rate);
  return (
    <main className="side-by-side">
      {sides.map((side, place) => (
        <Pane key={side.id} side={side} place={place} />
      ))}
      <div className="transport">
        <CommandButton command={PAIR_COMMANDS.previous} icon={SkipBack} />
        <CommandButton
          command={PAIR_COMMANDS.play}
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          className="primary"
        />
        <CommandButton command={PAIR_COMMANDS.next} icon={SkipForward} />
        <SpeedPicker rate={rate} choose={(chosen) => usePair.setState({ rate: chosen })} />
        <span className="position quiet small">
          Both start each phase together. Pale marks are the model's proposals.
        </span>
        <CommandButton command={PAIR_COMMANDS.leave} icon={ArrowLeft} text="Back to the case" />
      </div>
      <Phases />
      <AlignedTimeline />
    </main>
  );
}
