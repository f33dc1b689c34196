import { describeScene, type Naming } from '../../case/scene-words';
import { type Label, type Word, wordsOf } from '../../case/vocabulary';
import { placesIn } from '../../protoflow/course';
import { PER_PHASE } from '../../protoflow/inputs';
import type { Example, GraphKind } from '../../protoflow/model-file';
import { usePhases } from '../../state/phase-store';
import { phaseLabels } from '../../state/phases';
import { labelsOf } from '../../state/selectors';
import { type LoadedPhaseModel, useApp } from '../../state/store';

export interface Prototype {
  place: number;
  phase: number;
  example?: Example;
  /** The user's name for it, or nothing. */
  name: string;
  description: string;
}

export function usePhaseLabels(): Label[] {
  return phaseLabels({ phaseModel: useApp((state) => state.phaseModel) }, useApp(labelsOf));
}

/** The model's words under its own ids, with the names and colours that this case gives them. */
export function useModelWords({ inputs }: LoadedPhaseModel): (Naming & Partial<Word>)[] {
  const words = wordsOf(useApp((state) => state.history.document));
  return (['tool', 'anatomy', 'verb'] as const).flatMap((kind) => {
    const known = { tool: inputs.tools, anatomy: inputs.anatomy, verb: inputs.verbs }[kind];
    const places = placesIn(known, words, kind);
    return known.map((own, place) => ({
      ...own,
      ...words.find(({ id }) => places.get(id) === place),
      id: own.id,
      kind,
    }));
  });
}

/** Each with its example of that kind of graph or, if it has none, of the other. */
export function usePrototypes(model: LoadedPhaseModel, kind: GraphKind): Prototype[] {
  const [names, words] = [usePhases((state) => state.names), useModelWords(model)];
  return model.prototypes.map(({ name, examples }, place) => {
    const example = examples[kind] ?? examples.drawn ?? examples.tools;
    return {
      place,
      phase: Math.floor(place / PER_PHASE),
      example,
      name: names[place] ?? name,
      description: example ? describeScene(example, words) : '',
    };
  });
}
