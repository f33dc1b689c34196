import type { ReactElement } from 'react';
import { useApp } from '../../state/store';
import { Diagram } from './diagram';
import { AddField, PartEditor } from './editor';
import { useScene, useUnusual, useWords } from './use-scene';

const choose = (id: string): void => useApp.setState(({ part }) => ({ part: part === id ? undefined : id }));

export function SceneSection(): ReactElement {
  const [scene, words, unusual] = [useScene(false), useWords(), useUnusual()];
  const editing = useApp((state) => state.screen === 'annotate' && !state.readOnly);
  const part = useApp((state) => state.part);
  return (
    <section aria-label="Scene graph" className="scene">
      <div className="heading">
        <h2>Scene graph</h2>
        {scene && (
          <span
            className="badge kind"
            title={
              scene.drawn
                ? 'Drawn here, or imported'
                : "Nobody has drawn a graph here, so it is made from the tool labels, or else the model's tools"
            }
          >
            {scene.drawn ? 'Drawn' : 'Proposed from tools'}
          </span>
        )}
      </div>
      {editing && <AddField />}
      {scene ? (
        <Diagram scene={scene} words={words} unusual={unusual} {...(editing && { chosen: part, choose })} />
      ) : (
        <p className="quiet small">No tools are analysed or labelled here yet.</p>
      )}
      {editing && <PartEditor scene={scene} words={words} />}
    </section>
  );
}
