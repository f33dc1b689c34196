import type { Naming } from '../../case/scene-words';
import { titleOf } from '../../case/vocabulary';
import { placesIn } from '../course';
import type { Inputs } from '../inputs';
import { inputsOf, type Lesson, phasesOf } from './material';
import type { PhaseSettings } from './settings';

const FOLDS = 5;
const STRETCH_SECONDS = 20;
const LEAST_SECONDS = 30;

export interface Split {
  training: Lesson[];
  validation: Lesson[];
}

/** For each of `phases`, the seconds that have it and a scene. */
function secondsOf(lessons: readonly Lesson[], phases: readonly Naming[]): number[] {
  const counts = phases.map(() => 0);
  for (const { words, scenes, phases: ids } of lessons) {
    const places = placesIn(phases, words, 'phase');
    for (const [second, id] of ids.entries()) {
      const place = places.get(id ?? '');
      if (place !== undefined && scenes[second]) (counts[place] as number)++;
    }
  }
  return counts;
}

/** Holds out a fifth of the cases or, of a single one, of the time: the fifth that leaves the most phases to learn. */
export function splitLessons(all: readonly Lesson[]): Split & { by: 'case' | 'time' } {
  const lessons = all.filter((lesson) => phasesOf([lesson]).length > 0);
  const phases = phasesOf(lessons);
  const seconds = secondsOf(lessons, phases).reduce((sum, count) => sum + count, 0);
  if (phases.length < 2 || seconds < LEAST_SECONDS)
    throw new Error(
      `Training needs two phases or more, decided over ${LEAST_SECONDS} s in all, where there are tools or a scene graph too. ${phases.length === 0 ? 'None is decided yet: on Annotate, correct the phases and press Accept all.' : `So far ${phases.length === 1 ? 'one is' : `${phases.length} are`}, over ${seconds} s.`}`,
    );
  const stretch = Math.min(STRETCH_SECONDS, Math.ceil(seconds / 30));
  const part = (fold: number, held: boolean): Lesson[] =>
    lessons.length > 1
      ? lessons.filter((_, index) => (index % FOLDS === fold) === held)
      : lessons.map((lesson) => ({
          ...lesson,
          phases: lesson.phases.map((id, second) =>
            (Math.floor(second / stretch) % FOLDS === fold) === held ? id : undefined,
          ),
        }));
  const folds = Array.from({ length: lessons.length > 1 ? Math.min(FOLDS, lessons.length) : FOLDS }, (_, fold) => {
    const training = part(fold, false);
    return { fold, training, merit: phasesOf(training).length };
  });
  const { fold, training } = folds.reduce((best, each) => (each.merit >= best.merit ? each : best));
  return { by: lessons.length > 1 ? 'case' : 'time', training, validation: part(fold, true) };
}

/** What a training would do. */
export interface PhaseOutline {
  by: 'case' | 'time';
  phases: (Naming & { training: number; validation: number })[];
  inputs: Inputs;
  remarks: string[];
}

/** `base` is the model in use. It throws the reason if there can be no such training. */
export function outlineOf(
  lessons: readonly Lesson[],
  settings: PhaseSettings,
  base: { inputs: Inputs; phases: readonly Naming[] },
): PhaseOutline {
  const { by, training, validation } = splitLessons(lessons);
  const phases = phasesOf(lessons);
  const [taught, held] = [secondsOf(training, phases), secondsOf(validation, phases)];
  const adapts = settings.method === 'quick';
  const learned = adapts ? base.phases : phasesOf(training);
  const known = placesIn(
    learned,
    phases.map((phase) => ({ ...phase, kind: 'phase' })),
    'phase',
  );
  const left = phases.filter(({ id }) => !known.has(id)).map(titleOf);
  if (adapts && left.length > 0)
    throw new Error(
      `The model in use does not know ${left.join(', ')}, and quick training cannot add a phase. Choose Full.`,
    );
  return {
    by,
    phases: phases.map((phase, place) => ({ ...phase, training: taught[place] ?? 0, validation: held[place] ?? 0 })),
    inputs: adapts ? base.inputs : inputsOf(training, settings),
    remarks: left.length > 0 ? [`Left out, since only the held-out labels have them: ${left.join(', ')}.`] : [],
  };
}
