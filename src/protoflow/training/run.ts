/** A whole training of ProtoFlow, and its comparison with the model in use. */
import { at } from '../../case/arrays';
import type { Naming } from '../../case/scene-words';
import type { Operation } from '../../case/scenes';
import { named } from '../../tensor/weights';
import { placesIn } from '../course';
import type { PhaseModel } from '../model-file';
import { describe, limitsOf } from './describe';
import { answersIn, type Fitted, fit, type Helpers, planOf, readAll } from './fit';
import { type Lesson, materialOf, phasesOf } from './material';
import { type PhaseScores, scorePhases } from './score';
import type { PhaseSettings } from './settings';
import { outlineOf, type PhaseOutline, type Split, splitLessons } from './split';
import { ADAPTING, runStage } from './stages';

export type ModeScores = Record<'online' | 'offline', PhaseScores>;

export interface PhaseComparison extends PhaseOutline {
  old: ModeScores;
  new: ModeScores;
}

export const fittedOf = ({ description, tensors }: PhaseModel): Fitted => ({ ...description, tensors });

/** Scores by `phases`, whichever the model knows: one that it lacks is missed, and one of its others is a wrong answer. */
export async function evaluatePhases(
  model: Fitted,
  lessons: readonly Lesson[],
  phases: readonly Naming[],
  breathe?: () => unknown,
): Promise<ModeScores> {
  const places = placesIn(
    model.phases,
    phases.map((phase) => ({ ...phase, kind: 'phase' })),
    'phase',
  );
  const scoredAs = model.phases
    .map((_, own) => phases.findIndex(({ id }) => places.get(id) === own))
    .map((place) => (place < 0 ? phases.length : place));
  const answered: { labels: number[]; answers: ReturnType<typeof answersIn> }[] = [];
  for (const lesson of lessons) {
    const read = at(await readAll(model.tensors, [materialOf(lesson, model.inputs, phases)], breathe), 0);
    answered.push({ labels: read.labels, answers: answersIn(model.chaptering, read) });
  }
  const scored = (mode: keyof ModeScores): PhaseScores =>
    scorePhases(
      answered.map(({ labels, answers }) => ({ labels, said: answers[mode].map((phase) => scoredAs[phase] ?? -1) })),
      phases.length + 1,
    );
  return { online: scored('online'), offline: scored('offline') };
}

/** All four stages, from new weights. */
export async function trainNew(
  split: Split,
  settings: PhaseSettings,
  helpers: Helpers,
  title: string,
): Promise<PhaseModel> {
  const { plan, validated, ...fitted } = await fit(split, settings, helpers);
  const taught = await readAll(
    fitted.tensors,
    plan.training.filter(({ lesson }) => !lesson.spoiled),
    helpers.breathe,
  );
  return describe(fitted, taught, validated, title);
}

/** Moves the prototypes alone. The encoder stays, and so does all that is described in its terms. */
async function adapt(
  base: PhaseModel,
  split: Split,
  settings: PhaseSettings,
  helpers: Helpers,
  title: string,
): Promise<PhaseModel> {
  const { description } = base;
  const plan = planOf(split, settings, helpers, description);
  const tensors = new Map(await runStage(base.tensors, ADAPTING, plan, await helpers.coach('fine-tuning')));
  const found = limitsOf(
    description,
    { ...description, tensors },
    await readAll(tensors, plan.validation, helpers.breathe),
  );
  const wider = (kind: keyof typeof found): (typeof found)[typeof kind] => ({
    ...description.limits[kind],
    distance: Math.max(found[kind].distance, description.limits[kind].distance),
  });
  const map = named(tensors, 'map.embeddings');
  const values = map.values.slice();
  values.set(named(tensors, 'prototypes').values);
  return {
    description: { ...description, title, limits: { drawn: wider('drawn'), tools: wider('tools') } },
    tensors: tensors.set('map.embeddings', { ...map, values }),
  };
}

export async function trainPhases(
  base: PhaseModel,
  operations: readonly Operation[],
  settings: PhaseSettings,
  helpers: Helpers,
  title: string,
): Promise<{ model: PhaseModel; comparison: PhaseComparison }> {
  // By number, since a case's name can be a patient's, and a model file travels.
  const lessons = operations.map((operation, index) => ({ ...operation, credit: `Case ${index + 1} of its training` }));
  const outline = outlineOf(lessons, settings, base.description);
  const split = splitLessons(lessons);
  const model = await (settings.method === 'quick'
    ? adapt(base, split, settings, helpers, title)
    : trainNew(split, settings, helpers, title));
  const scored = (each: PhaseModel): Promise<ModeScores> =>
    evaluatePhases(fittedOf(each), split.validation, phasesOf(lessons), helpers.breathe);
  return { model, comparison: { ...outline, old: await scored(base), new: await scored(model) } };
}
