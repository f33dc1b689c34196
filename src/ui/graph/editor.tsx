import { Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { timeOf } from '../../case/frame-table';
import type { Area } from '../../case/reading';
import { keyFramesOf } from '../../case/scene-graph';
import { describeEdge, phraseText, readPhrase, titleIn } from '../../case/scene-words';
import { type Scene, toolScene } from '../../case/scenes';
import { ofKind, titleOf, type Word } from '../../case/vocabulary';
import { clockTime } from '../../case/wording';
import { COMMANDS, GRAPH_FIELD } from '../../state/commands';
import { addTyped, chosenPart, linkObjects, NEW_SECONDS, removePart, setBox, setPartEdge } from '../../state/drawing';
import { usePhases } from '../../state/phase-store';
import { useApp, useLive } from '../../state/store';
import { CommandButton } from '../common/command-button';
import { SideFields } from '../common/side-fields';
import { useScene, useWords } from './use-scene';

const MOST_SUGGESTED = 3;
const FIRST_BOX: Area = [0.35, 0.35, 0.65, 0.65];

export function AddField(): ReactElement {
  const [text, setText] = useState('');
  const words = useWords();
  const waits = usePhases((state) => state.unnamed !== undefined);
  const ranged = useApp(({ selection }) => selection !== undefined && selection.lane === undefined);
  const readings = readPhrase(text, words).map(phraseText);
  const [first] = readings;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim() && addTyped(text)) setText('');
      }}
    >
      <input
        id={GRAPH_FIELD}
        type="text"
        aria-label="Add to the scene graph"
        placeholder={waits ? 'Name the box, then Enter' : 'Tool, verb, target (press /)'}
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key, currentTarget }) => {
          if (key !== 'Escape') return;
          setText('');
          currentTarget.blur();
          usePhases.setState({ unnamed: undefined });
        }}
      />
      <output className="quiet small" hidden={!text.trim()}>
        {readings.length === 1
          ? `Enter adds "${first}" ${ranged ? 'over the range' : `for ${NEW_SECONDS} s`}`
          : first
            ? `${readings.slice(0, MOST_SUGGESTED).join(', ')}${readings.length > MOST_SUGGESTED ? '…' : '?'}`
            : 'A name, or three: their starts will do'}
      </output>
    </form>
  );
}

function Linker({ id, scene, words }: { id: string; scene: Scene; words: Word[] }): ReactElement | false {
  const others = scene.nodes.filter((node) => node.id !== id);
  const verbs = ofKind(words, 'verb');
  return (
    others.length > 0 &&
    verbs.length > 0 && (
      <form
        className="linker"
        onSubmit={(event) => {
          event.preventDefault();
          const chosen = new FormData(event.currentTarget);
          linkObjects(id, String(chosen.get('verb')), String(chosen.get('target')));
        }}
      >
        <select name="verb" aria-label="Verb">
          {verbs.map((verb) => (
            <option key={verb.id} value={verb.id}>
              {titleOf(verb)}
            </option>
          ))}
        </select>
        <select name="target" aria-label="Target">
          {others.map((node) => (
            <option key={node.id} value={node.id}>
              {titleIn(words, node.label)}
            </option>
          ))}
        </select>
        <button type="submit">Link</button>
      </form>
    )
  );
}

function BoxFields({ id }: { id: string }): ReactElement | undefined {
  const box = useScene(true)?.nodes.find((node) => node.id === id)?.box;
  return (
    box && (
      <div className="part-row">
        <span className="quiet">Box, %</span>
        <SideFields name="Box" area={box} change={(moved) => setBox(id, moved)} />
      </div>
    )
  );
}

/** The chosen part's interval and key frames. They stay in reach when the playhead leaves it, so that it can be lengthened. */
function PartDetails({ id, scene, words }: { id: string; scene: Scene; words: Word[] }): ReactElement {
  const [part, table] = [useApp(chosenPart), useApp((state) => state.current?.table)];
  const keys = keyFramesOf(
    useApp((state) => state.history.document.keyFrames),
    id,
  );
  const onKey = useLive(({ view }) => keys.some(({ frame }) => frame === view.frame));
  const isObjectHere = scene.nodes.some((node) => node.id === id);
  return (
    <div className="part-details small">
      {part && table && (
        <div className="part-row">
          <span className="quiet">
            {[part.start, part.end].map((frame) => clockTime(timeOf(table, frame), 1)).join(' – ')}
          </span>
          <button type="button" onClick={() => setPartEdge('start')}>
            Start here
          </button>
          <button type="button" onClick={() => setPartEdge('end')}>
            End here
          </button>
        </div>
      )}
      {isObjectHere && (
        <div className="part-row">
          <span className="quiet">
            {keys.length > 0
              ? `${keys.length} key frame${keys.length > 1 ? 's' : ''}. Moving its box adds one.`
              : 'Drag on the picture to draw its box.'}
          </span>
          {keys.length === 0 ? (
            <button type="button" onClick={() => setBox(id, FIRST_BOX)}>
              Add a box
            </button>
          ) : (
            onKey && (
              <button
                type="button"
                aria-label="Remove this one"
                title="Remove this key frame"
                onClick={() => setBox(id)}
              >
                Remove
              </button>
            )
          )}
        </div>
      )}
      <BoxFields id={id} />
      {isObjectHere && <Linker id={id} scene={scene} words={words} />}
    </div>
  );
}

export function PartEditor({ scene, words }: { scene?: Scene; words: Word[] }): ReactElement {
  const id = useApp((state) => state.part);
  const part = useApp(chosenPart);
  const [node, edge] = [scene?.nodes.find((each) => each.id === id), scene?.edges.find((each) => id && each.id === id)];
  const away = part && `${titleIn(words, 'verb' in part ? part.verb : part.label)} (not in this frame)`;
  const text = node ? titleIn(words, node.label) : scene && edge ? describeEdge(scene, edge, words) : away;
  if (!id || !text)
    return (
      <p className="quiet small">
        {scene?.nodes.length ? 'Choose an object or a verb to change it, or drag' : 'Type above, or drag'} a box on the
        picture.
        {scene?.drawn && (
          <CommandButton command={COMMANDS.revertGraph} text="Back to the proposed graph" className="plain" />
        )}
      </p>
    );
  return (
    <>
      <div className="heading">
        <strong className="small">{text}</strong>
        <button
          type="button"
          className="icon"
          aria-label={`Remove ${text}`}
          title="Remove it, for all of its interval"
          onClick={() => removePart(id)}
        >
          <Trash2 size={14} />
        </button>
      </div>
      <PartDetails id={id} scene={scene ?? toolScene([])} words={words} />
    </>
  );
}
