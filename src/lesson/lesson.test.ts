import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { beforeEach, expect, test } from 'vitest';
import { FIRST_SET, lanesOf, newDocument } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { GRAPH_LANE, PHASE_LANE, UNSURE_LANE } from '../case/lanes';
import { graphOf, NO_GRAPH } from '../case/scene-graph';
import { scenesAt } from '../case/scenes';
import { backUp, restore } from '../storage/backup';
import { addCase, listCases, newCase } from '../storage/cases';
import { database } from '../storage/database';
import { listLessons, restoreLesson, saveLesson } from '../storage/lessons';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { damagedCopies } from '../testing/damage';
import { sha256 } from '../video/fingerprint';
import { changeClip, checkLimits, moveClip, removeClip } from './edits';
import { forOthers, lessonIn, lessonText, mediumOf, readLessonFile, writeLessonFile } from './file';
import { chaptersOf, takesOf } from './film-plan';
import { heatIn } from './heat';
import { labelsIn, scenesOf } from './labels';
import { mediaOf, OVERLAY_NAMES } from './lesson';
import { scoresOf, toggled } from './practice';
import { askedAt, isRight, questionsFromLabels, rightAnswer, suggestedPauses } from './questions';
import { resultsOf, resultsTable } from './results';
import { stepsOf } from './steps';

const [video, poster] = await Promise.all([mediumOf('moving', 'mp4'), mediumOf('still', 'jpg')]);
const { labels, terms } = newDocument();
const label = (id) => labels.find((each) => each.id === id);
const runs = (...list) => list.map(([start, end, value = '']) => ({ start, end, value, origin: 'set' }));
const sourceOf = (document) => ({
  ...document,
  lanes: lanesOf(document, document.sets[0].id),
  graph: graphOf(document, document.sets[0].id),
});

/** Of 25 fps. */
function clipOf(source, more = {}, span = { start: 0, end: 100 }) {
  return {
    id: 'a',
    title: '',
    notes: '',
    overlays: OVERLAY_NAMES,
    practice: false,
    pauses: [],
    video,
    poster,
    width: 64,
    height: 36,
    edges: Array.from({ length: span.end - span.start + 1 }, (_, frame) => frame / 25),
    blurred: [],
    strip: [0],
    rimless: false,
    ...labelsIn({ labels, terms, lanes: {}, graph: NO_GRAPH, ...source }, span),
    ...more,
  };
}

const LANES = {
  ...Object.fromEntries(labels.filter(({ kind }) => kind === 'tool').map(({ id }) => [id, runs([0, 200])])),
  Grasper: runs([0, 200, 'Grasper']),
  Hook: runs([0, 40], [40, 80, 'Hook'], [80, 200]),
  [PHASE_LANE]: runs([0, 150, 'Preparation'], [150, 200, 'CalotTriangleDissection']),
};
const pause = (frame, question, reveal = false) => ({ frame, reveal, marks: [], question });
const answerAt = (clip, frame, kind) => {
  const asked = askedAt(clip, { frame, question: { kind } });
  return asked && rightAnswer(asked);
};
const spans = fc
  .tuple(fc.nat(FRAMES - 1), fc.integer({ min: 1, max: 150 }))
  .map(([start, length]) => ({ start, end: Math.min(FRAMES, start + length) }));
const progress = { signal: new AbortController().signal, progressed() {} };

beforeEach(() => Promise.all(database.tables.map((table) => table.clear())));

test("a clip of any case has that case's scenes frame for frame, is read back, and takes no note or set's name", () =>
  fc.assert(
    fc.property(steps, spans, (taken, span) => {
      const source = sourceOf(historyOf(taken).document);
      const lesson = { title: '', clips: [clipOf(source, {}, span)] };
      const [read] = lessonIn(lessonText(lesson), [video, poster]).clips;
      const frames = Array.from({ length: span.end - span.start }, (_, frame) => frame);
      const plain = (scenes) =>
        scenes.map((scene) => ({
          nodes: scene?.nodes
            .map(({ id, label, box }) => `${id} ${label} ${box?.map((side) => (side + 1e-9).toFixed(4))}`)
            .sort(),
          edges: scene?.edges.flatMap(({ id }) => id ?? []).sort(),
        }));
      const shifted = frames.map((frame) => frame + span.start);
      expect(plain(scenesAt(scenesOf(read), frames))).toEqual(plain(scenesAt(source, shifted)));
      expect([read.document.notes, read.document.sets.map(({ name }) => name)]).toEqual([[], ['first', 'proposed']]);
    }),
    { seed: 1, numRuns: 60 },
  ));

test('proposals make no question and change no answer', () =>
  fc.assert(
    fc.property(steps, spans, (taken, span) => {
      const source = sourceOf(historyOf(taken).document);
      const proposed = Object.fromEntries(Object.entries(LANES).filter(([lane]) => lane !== PHASE_LANE));
      const asked = (clip) =>
        [0, (span.end - span.start) >> 1].flatMap((frame) =>
          questionsFromLabels(clip, frame).map((question) => askedAt(clip, { frame, question })),
        );
      expect(asked(clipOf({ ...source, proposed }, {}, span))).toEqual(asked(clipOf(source, {}, span)));
      expect(suggestedPauses(clipOf({ proposed: LANES }, {}, span))).toEqual([]);
    }),
    { seed: 2, numRuns: 40 },
  ));

test('each kind of question has the decided answer, and none is asked where one is open, unsure or blurred', () => {
  const clip = clipOf({ lanes: LANES });
  expect([10, 50].map((frame) => answerAt(clip, frame, 'tools'))).toEqual(['Grasper', 'Grasper, Hook']);
  expect(answerAt(clip, 50, 'phase')).toBe('Preparation');
  // The second lies beyond the clip's end.
  expect([10, 50].map((frame) => answerAt(clip, frame, 'next'))).toEqual(['Hook', 'Calot triangle dissection']);
  expect(suggestedPauses(clip).map(({ question }) => question.kind)).toEqual(['next', 'tools', 'phase']);

  expect(answerAt(clipOf({ lanes: { ...LANES, Clipper: runs([0, 30]) } }), 50, 'tools')).toBeUndefined();
  expect(
    answerAt(clipOf({ lanes: { ...LANES, [UNSURE_LANE]: runs([45, 55, UNSURE_LANE]) } }), 50, 'phase'),
  ).toBeUndefined();
  expect(answerAt({ ...clip, blurred: [{ start: 45, end: 55 }] }, 50, 'tools')).toBeUndefined();
  const gapped = runs([0, 120, 'Preparation'], [150, 200, 'ClippingCutting']);
  expect(answerAt(clipOf({ lanes: { ...LANES, [PHASE_LANE]: gapped } }), 50, 'next')).toBeUndefined();
});

test('pointing is right inside the box as it has moved', () => {
  const key = (frame, left) => ({ object: 'o', frame, left, top: 0.4, right: left + 0.1, bottom: 0.5 });
  const graph = {
    objects: [{ id: 'o', set: FIRST_SET, label: 'Hook', start: 0, end: 200, stated: false }],
    relations: [],
    keyFrames: [key(0, 0), key(160, 0.8)],
  };
  const clip = clipOf({ lanes: { [GRAPH_LANE]: runs([0, 200, GRAPH_LANE]) }, graph });
  const asked = askedAt(clip, pause(80, { kind: 'point', label: 'Hook' }));
  expect(asked.prompt).toBe('Point at the hook.');
  expect([0.05, 0.45, 0.6].map((x) => isRight(asked, { chosen: [], point: [x, 0.45] }))).toEqual([false, true, false]);
});

test('a long vocabulary gives as many choices as there are keys, with the right one among them', () => {
  const phases = Array.from({ length: 19 }, (_, index) => ({
    ...label('Preparation'),
    id: `p${index}`,
    name: `p${index}`,
  }));
  for (const { id } of phases) {
    const clip = clipOf({ labels: phases, lanes: { [PHASE_LANE]: runs([0, 100, id]) } });
    const asked = askedAt(clip, pause(0, { kind: 'phase' }));
    expect([asked.choices.length, rightAnswer(asked)]).toEqual([9, id]);
  }
});

test('steps have their own keys, play every frame once, and show nothing before a question', () =>
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.tuple(fc.constantFrom(0, 1, 30, 60, 98, 99), fc.boolean(), fc.boolean()), {
        selector: ([frame]) => frame,
      }),
      (points) => {
        const pauses = points
          .toSorted(([a], [b]) => a - b)
          .map(([frame, asks, reveal]) => pause(frame, asks ? { kind: 'tools' } : undefined, reveal));
        const lesson = { title: '', clips: [clipOf({ lanes: LANES }, { pauses, practice: true })] };
        const all = stepsOf(lesson);
        expect(new Set(all.map(({ key }) => key)).size).toBe(all.length);
        expect(all.reduce((sum, { frame, until = frame }) => sum + until - frame, 0)).toBe(99);
        const before = all.slice(0, all.findLastIndex(({ asked }) => asked) + 1);
        expect(before.filter(({ shown, about }) => shown.length > 0 && !about.startsWith('Reveal'))).toEqual([]);
      },
    ),
    { seed: 3 },
  ));

test('a film holds at questions and reveals, says all of a long narration once, and has a chapter a clip', () => {
  const narration = { file: video, seconds: 9 };
  const first = clipOf({ lanes: LANES }, { title: 'One', narration, pauses: [pause(50, { kind: 'tools' }, true)] });
  const lesson = { title: 'T', clips: [first, clipOf({}, { id: 'b' })] };
  const heard = takesOf(lesson).filter(({ step, heardFrom }) => step.clip === first && heardFrom !== undefined);
  const near = (numbers) => numbers.map((number) => expect.closeTo(number));
  expect(heard.flatMap(({ heardFrom, from, to }) => [heardFrom, heardFrom + to - from])).toEqual(
    near([0, 2, 2, 3.96, 3.96, 5.96, 5.96, 9]),
  );
  // The title's 2 s, the narration's 9, a question's 8 and two reveals of 2.
  expect(chaptersOf(lesson).flatMap(Object.values)).toEqual(['One', ...near([0, 23]), 'Clip 2', ...near([23, 28.96])]);
});

test('practice is scored by overlap, and the score sheet keeps text as text', () => {
  const clip = clipOf(
    { lanes: LANES },
    { title: '=1+1', practice: true, pauses: [pause(10, { kind: 'tools' }), pause(50, { kind: 'phase' })] },
  );
  const presses = [
    ['Grasper', 0],
    ['Hook', 60],
    ['Hook', 90],
    ['Clipper', 90],
    ['Preparation', 0],
  ];
  const lanes = presses.reduce((each, [id, frame]) => toggled(each, label(id), frame, 100), {});
  expect(scoresOf(clip, lanes).map(({ label, overlap }) => [label.id, overlap])).toEqual([
    ['Grasper', 1],
    ['Hook', (2 * 20) / (40 + 30)],
    ['Clipper', 0],
    ['Preparation', 1],
  ]);
  expect(scoresOf(clip, {}).map(({ overlap }) => overlap)).toEqual([0, 0, 0]);

  const lesson = { title: 'T', clips: [clip] };
  const [practice, tools] = stepsOf(lesson).filter(({ kind }) => kind === 'practice' || kind === 'question');
  const results = resultsOf(lesson, {
    labellings: { [practice.key]: lanes },
    answers: { [tools.key]: { chosen: [0] } },
  });
  expect(resultsTable(lesson, '@home', '2001-02-03', results).split('\n').slice(1, -1)).toEqual([
    `T,"'@home",2001-02-03,"'=1+1",Label the clip,"Grasper 100%, Hook 57%, Clipper 0%, Preparation 100%",,0.64`,
    `T,"'@home",2001-02-03,"'=1+1",Which tools are in view?,Grasper,Grasper,1`,
    `T,"'@home",2001-02-03,"'=1+1",Which phase is this?,Not answered,Preparation,0`,
  ]);
});

test('trimming keeps the maps that speak for what is left', async () => {
  const maps = [0, 5, 10, 15].map((frame) => ({ frame, area: [0, 0, 1, 1] }));
  const heat = await heatIn(
    { file: await mediumOf('aabbccdd', 'heat'), size: 1, tools: ['a', 'b'], maps },
    { start: 7, end: 15 },
  );
  expect([await heat.file.text(), heat.maps.map(({ frame }) => frame)]).toEqual(['bbcc', [0, 3]]);
});

const ORIGIN = { caseId: 'old', recording: 'r', set: FIRST_SET, start: 3, masks: [] };
const LESSON = {
  title: 'Aiguille <b> 针',
  clips: [clipOf({ lanes: LANES }, { origin: ORIGIN, pauses: [pause(5, { kind: 'next' })] })],
};
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

test('a lesson file gives back the lesson, and a damaged one is refused with its name, or is whole', async () => {
  const bytes = await bytesOf(await writeLessonFile(forOthers(LESSON)));
  const read = await readLessonFile(new Blob([bytes]), 'x');
  expect(lessonText(read)).toBe(lessonText(forOthers(LESSON)));
  expect(lessonText(read)).not.toContain('origin":{');
  expect(await Promise.all(mediaOf(read).map((file) => file.text()))).toEqual(['moving', 'still']);
  for (const { harm, bytes: damaged } of damagedCopies(bytes, 300, 'lesson'))
    expect(await readLessonFile(new Blob([damaged]), 'x').then(lessonText, ({ message }) => message), harm).toSatisfy(
      (outcome) => outcome === lessonText(read) || /^x cannot be read\. [A-Z].*\.$/.test(outcome),
    );
});

test.each([
  ['"version":1', '"version":2', /newer Trocar/],
  ['"frame":5', '"frame":100', /past its last frame/],
  [video.name, poster.name.replace('jpg', 'mp4'), /is missing/],
  ['"notes":""', `"notes":${'['.repeat(1e5)}${']'.repeat(1e5)}`, /notes/],
  ['"notes":""', `"notes":"${' '.repeat(51e6)}"`, /over the limit/],
])('a lesson with %s changed is refused', async (from, to, reason) => {
  const entries = unzipSync(await bytesOf(await writeLessonFile(LESSON)));
  const text = strToU8(lessonText(LESSON).replace(from, to));
  const changed = { 'lesson.json': text, 'lesson.sha256': strToU8(await sha256(new Blob([text]))) };
  await expect(readLessonFile(new Blob([zipSync({ ...entries, ...changed }, { level: 1 })]), 'x')).rejects.toThrow(
    reason,
  );
});

test('a lesson cannot grow past what can be read back', () => {
  expect(() => checkLimits({ title: '', clips: Array(101).fill(LESSON.clips[0]) })).toThrow(/100 clips/);
});

test("two tabs' edits are both kept, and a removed clip's pictures go from the disk", async () => {
  const other = clipOf({}, { id: 'b', video: await mediumOf('other', 'mp4') });
  const id = await restoreLesson(LESSON);
  await Promise.all([
    saveLesson(id, (lesson) => ({ ...lesson, clips: [...lesson.clips, other] }), LESSON),
    saveLesson(
      id,
      (lesson) =>
        moveClip(
          changeClip(lesson, 'a', (clip) => ({ ...clip, notes: 'n' })),
          'a',
          1,
        ),
      LESSON,
    ),
  ]);
  expect((await listLessons()).lessons[0].lesson.clips.map(({ id, notes }) => id + notes)).toEqual(['b', 'an']);
  await saveLesson(id, (lesson) => removeClip(lesson, 'a'), LESSON);
  expect((await database.media.toArray()).map(({ name }) => name).sort()).toEqual(
    [other.video.name, poster.name].sort(),
  );
});

test('a backup restores lessons once, and their clips find their restored cases', async () => {
  const facts = { fingerprint: 'r', kind: 'file', width: 2, height: 2, duration: 4 };
  const made = newCase('Case 1', facts, steadyTable(100, 25), newDocument());
  await addCase({ ...made, summary: { ...made.summary, id: 'old', date: 7 } });
  await restoreLesson(LESSON);
  const backup = new File([(await backUp(progress)).zip], 'backup.zip');
  await Promise.all(database.tables.map((table) => table.clear()));
  for (const _ of [1, 2]) expect((await restore(backup, progress)).faults).toEqual([]);
  const [{ id, date }] = await listCases();
  const expected = changeClip(LESSON, 'a', (clip) => ({ ...clip, origin: { ...ORIGIN, caseId: id } }));
  expect([date, (await listLessons()).lessons.map(({ lesson }) => lessonText(lesson))]).toEqual([
    7,
    [lessonText(expected)],
  ]);
});
