import { Circle, Square } from 'lucide-react';
import { type CSSProperties, type ReactElement, useEffect } from 'react';
import { ofKind } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import { bitrateOf } from '../../live/signal';
import { chooseDevice, endLive, markLive, showLiveOn, startRecording } from '../../state/live-source';
import { useCapture } from '../../state/live-store';
import { labelsOf } from '../../state/selectors';
import { useApp } from '../../state/store';
import { byteSize } from '../common/format';
import { Problem } from '../common/problem';
import { ToolName } from '../review/stage';
import { ToolBars } from '../review/tool-bars';
import { useModelLabels } from '../review/use-model-labels';
import { LiveLabels, LiveNotes, NOTE_FIELD } from './live-labels';
import './live.css';

const toggleHeat = (): void => useApp.setState(({ heatShown }) => ({ heatShown: !heatShown }));

function onKey(event: KeyboardEvent): void {
  const { key, code, shiftKey, ctrlKey, metaKey, altKey, repeat, target } = event;
  if (key === 'Escape') {
    // Left to the browser it would close the screen, and no stray key may end a recording.
    event.preventDefault();
    (target as HTMLElement).blur();
    if (['connecting', 'absent', 'preview'].includes(useCapture.getState().stage)) void endLive();
  }
  if (ctrlKey || metaKey || altKey || repeat || (target as Element).matches('input[type=text], select')) return;
  const digit = Number(/^(?:Digit|Numpad)(\d)$/.exec(code)?.[1]);
  const label = ofKind(labelsOf(useApp.getState()), shiftKey ? 'phase' : 'tool')[digit - 1];
  if (label) markLive(label);
  else if (key.toLowerCase() === 'h') toggleHeat();
  else if (key.toLowerCase() === 't') document.getElementById(NOTE_FIELD)?.focus();
  else return;
  event.preventDefault();
}

function Devices(): ReactElement {
  const { stage, devices, device, signal } = useCapture();
  return (
    <>
      <select
        aria-label="Device"
        value={device ?? ''}
        disabled={stage === 'connecting' || devices.length === 0}
        onChange={({ target }) => chooseDevice(target.value)}
      >
        {!devices.some(({ id }) => id === device) && <option value={device ?? ''}>No device</option>}
        {devices.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <span className="status quiet">
        {stage === 'preview' &&
          signal &&
          `${signal.width}×${signal.height} at ${Math.round(signal.rate)} fps · about ${byteSize((3600 * bitrateOf(signal)) / 8)} an hour · no sound`}
      </span>
      <button type="button" onClick={() => endLive()}>
        Close
      </button>
      {stage === 'absent' ? (
        <button type="button" className="primary" onClick={() => chooseDevice()}>
          Try again
        </button>
      ) : (
        <button type="button" className="worded primary" disabled={stage !== 'preview'} onClick={startRecording}>
          <Circle size={12} fill="currentColor" />
          Start recording
        </button>
      )}
    </>
  );
}

function Running(): ReactElement {
  const { stage, seconds, bytes, kept } = useCapture();
  return (
    <>
      <span className="status" role="timer">
        {stage === 'recording' ? (
          <>
            <Circle className="lamp" size={12} fill="currentColor" />
            <strong>Recording {clockTime(seconds)}</strong>
            <span className="quiet">{byteSize(bytes)} on disk</span>
          </>
        ) : stage === 'ending' ? (
          <>
            Making it a case…
            <progress value={kept} aria-label="Making it a case" />
          </>
        ) : (
          'Starting…'
        )}
      </span>
      <button type="button" className="worded" disabled={stage === 'ending'} onClick={() => endLive()}>
        <Square size={12} fill="currentColor" />
        Stop
      </button>
    </>
  );
}

function LivePicture(): ReactElement {
  const tools = useModelLabels();
  const { stage, aspect, silent } = useCapture();
  const word =
    stage === 'connecting'
      ? 'Connecting… If the browser asks, allow the camera.'
      : stage === 'absent'
        ? 'No picture'
        : silent && stage !== 'ending' && 'No signal. Check the cable.';
  return (
    <div className="stage">
      <div className="picture" style={{ '--aspect': aspect } as CSSProperties}>
        <canvas ref={showLiveOn} role="img" aria-label="The live picture, with heat maps" />
        {tools?.map((tool, index) => (
          <ToolName key={tool.id} tool={tool} index={index} />
        ))}
        {word && <p className="cover">{word}</p>}
      </div>
    </div>
  );
}

function cover(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  return () => dialog.close();
}

/** It covers the page, so that nothing else can be opened over a recording. */
export function LiveScreen(): ReactElement {
  const isRunning = useCapture(({ stage }) => ['starting', 'recording', 'ending'].includes(stage));
  const heatShown = useApp((state) => state.heatShown);
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <dialog className="live" ref={cover} closedby="none" aria-label="Live source">
      <header className="header">
        <h1>Live source</h1>
        {isRunning ? <Running /> : <Devices />}
      </header>
      <LivePicture />
      <aside className="panel">
        <ToolBars />
        <section>
          <label className="check">
            <input type="checkbox" checked={heatShown} onChange={toggleHeat} />
            Heat maps
          </label>
        </section>
        <LiveNotes />
      </aside>
      <LiveLabels />
      <div className="notices">
        <Problem />
      </div>
    </dialog>
  );
}
