import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FIRST_SET, lanesOf, newDocument } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { splicesBetween } from '../case/history';
import { graphOf } from '../case/scene-graph';
import { describeScene } from '../case/scene-words';
import { scenesAt } from '../case/scenes';
import { wordsOf } from '../case/vocabulary';
import { FRAMES, historyOf, steps } from '../testing/cases';
import { convert } from '../testing/convert';
import { cataractFile, operationIn, tripletTable } from '../testing/operations';
import { writeCaseFile } from './case-file';
import { caseFromFiles } from './convert';
import { importLabels } from './import';
import { readOperations } from './label-folder';
import { readLabelFile } from './read';
import { documentSchema } from './schemas';
import { FORMATS } from './write';

fc.configureGlobal({ seed: 1, numRuns: 40 });

const read = (text) => readLabelFile(new Blob([text]), 'labels');
const described = async (text) => {
  const { scenes, words, phases } = await operationIn(text);
  return scenes.map((scene, second) => scene && `${phases[second]}: ${describeScene(scene, words)}`);
};

const CLEAN = 'second,phase,triplets\n2,1,17 58\n3,1,\n4,2,12 94\n';

test('a triplet table gives graphs from its own first second, and an empty second is an empty graph', async () => {
  expect(await described(CLEAN)).toEqual([
    undefined,
    undefined,
    'CalotTriangleDissection: grasper retracts gallbladder while hook dissects cystic duct',
    'CalotTriangleDissection: no tool in view',
    'ClippingCutting: grasper grasps specimen bag, with grasper in view',
  ]);
});

test.each(
  Object.entries({
    semicolons: CLEAN.replaceAll(',', ';'),
    'tabs, capitals, CRLF and a BOM': `\uFEFF${CLEAN.toUpperCase().replaceAll(',', '\t').replaceAll('\n', '\r\n')}`,
    'a title, blank rows and another order':
      'VID01\n\ntriplets,Second,Phase\n"12, 94",4,2\n,,\n"[17, 58]",2,1\n-1,3,1\n',
    'a list cut up by the separator': CLEAN.replace('17 58', '17,58'),
    'phases by name, and a row twice': `${CLEAN.replace('4,2', '4,clipping-and-cutting')}3,1,\n`,
  }),
)('a triplet table with %s reads like a clean one', async (_, text) => {
  expect(await described(text)).toEqual(await described(CLEAN));
});

test.each([
  [`${CLEAN}5,2,100`, 'Line 5: "100" is not a triplet number'],
  ['second,phase\n0,0\n1,0', 'has no Triplets column'],
  [`${CLEAN}4,2,7`, 'second 4 is on line 4 too'],
  [`${CLEAN}4.5,2,7`, '"4.5" is not a whole second'],
  [`${CLEAN}5,2,${'7 '.repeat(101)}`, 'more than the 100 objects'],
  ['{"6":{"entities":["Iris"],"semantic_relations":[["Hand","Holding","Iris"]]}}', 'Frame 6 has a relation with Hand'],
  ['{"6":{"entities":"Iris"}}', 'not as its format requires'],
])('a faulty graph file is refused with its cause', (text, cause) => expect(read(text)).rejects.toThrow(cause));

test('a triplet table comes back the same through CholecT50 JSON, with its triplet numbers', async () => {
  const table = tripletTable(1);
  const json = await convert([table], 'cholect50');
  expect(await described(json)).toEqual(await described(table));
  const numbers = Object.values(JSON.parse(json).annotations).map((rows) =>
    rows
      .map(([triplet]) => triplet)
      .filter((each) => each >= 0)
      .sort()
      .join(' '),
  );
  expect(numbers).toEqual(
    table
      .trim()
      .split('\n')
      .slice(1)
      .map((row) => row.split(',')[2].split(' ').sort().join(' ')),
  );
});

test('a CAT-SG file takes the cataract preset, and comes back with its relations, boxes and steps', async () => {
  const given = JSON.parse(cataractFile(1));
  const written = JSON.parse(await convert([cataractFile(1)], 'cat-sg'));
  expect(Object.keys(written)).toEqual(Object.keys(given));
  for (const [frame, { entities, geometric_relations, semantic_relations, step, bounding_box }] of Object.entries(
    given,
  )) {
    expect(written[frame]).toMatchObject({
      entities,
      geometric_relations,
      semantic_relations: semantic_relations.slice(1),
      step: step.replace('dissetion', 'dissection'),
    });
    expect(written[frame].bounding_box.flat()).toEqual(bounding_box.flat().map((side) => expect.closeTo(side, 5)));
  }
  const { document } = caseFromFiles([await read(cataractFile(1))], {}).whole;
  expect(document.terms.find(({ name }) => name === 'Pupil').kind).toBe('anatomy');
  expect(document.objects).toHaveLength(3 + 5);
});

test.each([
  ['corners in 0..1', [0.5, 0.5], [0.25, 0.4, 0.75, 0.6]],
  ['corners in pixels', [480, 270], [240, 216, 720, 324]],
  ['left, top, width and height', [480, 270], [240, 216, 480, 108]],
])("CAT-SG's boxes are read as %s", async (_, pos, box) => {
  const { scenes } = await operationIn(JSON.stringify({ 0: { entities: ['Iris'], pos: [pos], bounding_box: [box] } }));
  expect(scenes[0].nodes[0].box).toEqual([0.25, 0.4, 0.75, 0.6].map((side) => expect.closeTo(side)));
});

const BOXED = JSON.stringify({
  annotations: {
    1: [[60, 2, 1, 0.1, 0.2, 0.2, 0.3, 2, 0, 1, 0.5, 0.5, 0.5, 0.5, 3]],
    2: [[96, 2, 1, 0.6, 0.2, 0.2, 0.3, 9, 14, 1, -1, -1, -1, -1, 3]],
  },
});

test('boxes go out as COCO and CVAT in pixels, and anatomy does not come back as a tool', async () => {
  const [coco, cvat] = [await convert([BOXED], 'coco'), await convert([BOXED], 'cvat')];
  const { images, annotations, categories } = JSON.parse(coco);
  expect(images.map(({ file_name }) => file_name)).toEqual(['000025.jpg', '000050.jpg']);
  expect(annotations.map(({ category_id, bbox }) => [categories[category_id - 1].name, ...bbox])).toEqual([
    ['Hook', 85.4, 96, 170.8, 144],
    ['Gallbladder', 427, 240, 427, 240],
    ['Hook', 512.4, 96, 170.8, 144],
  ]);
  expect(cvat.split('<image id="30"')[1].split('</image>')[0]).toContain(
    '<box label="Hook" source="manual" occluded="0" xtl="170.8"',
  );
  for (const text of [coco, cvat]) expect(await convert([text], 'csv')).not.toContain('Gallbladder,');
});

const table = steadyTable(FRAMES, 25);
const into = (document, found) =>
  importLabels(document, [found], { set: FIRST_SET, table, silenceIsAbsence: true }).document;
const sheetOf = (document) => ({
  ...document,
  table,
  width: 854,
  height: 480,
  lanes: lanesOf(document, FIRST_SET),
  graph: graphOf(document, FIRST_SET),
});

test.each([
  ['cholect50', 25],
  ['cat-sg', 6],
  ['trocar', 1],
])('any drawn graph comes back through %s, at the frames that it holds', (name, step) =>
  fc.assert(
    fc.asyncProperty(steps, async (taken) => {
      const { document } = historyOf([
        ...taken.filter(({ kind }) => kind !== 'rename'),
        { kind: 'triplet', pick: 0, span: { start: 0, end: 30 } },
      ]);
      const recording = { fingerprint: 'f', kind: 'file', width: 2, height: 2, duration: table.duration };
      const text =
        name === 'trocar'
          ? writeCaseFile({ title: '', recording, table, document, analyses: [] })
          : FORMATS[name].write(sheetOf(document));
      const [found] = (await read(text)).parts;
      const back = into(newDocument(document.labels, document.terms), found);
      documentSchema.parse(back);
      const frames = [...Array(FRAMES).keys()].filter(
        (frame) => frame % step === 0 && scenesAt(sheetOf(document), [frame])[0]?.drawn,
      );
      // Files name objects by their kind, so two of one kind may come back as one.
      const seen = (each) =>
        scenesAt(sheetOf(each), frames).map(({ nodes, edges }) => {
          const nameOf = ({ label }) => wordsOf(each).find(({ id }) => id === label).name;
          const acts = edges.filter(({ verb, from, to }) => verb !== '#close' && nodes[from].label !== nodes[to].label);
          return new Set([
            ...nodes.map(nameOf),
            ...acts.map(({ from, verb, to }) => `${nameOf(nodes[from])} ${verb} ${nameOf(nodes[to])}`),
          ]);
        });
      expect(seen(back)).toEqual(seen(document));
      expect(splicesBetween(back, into(back, found))).toEqual([]);
    }),
  ),
);

test('a folder pairs tools with phases by name, and says what it leaves out', async () => {
  const files = {
    'a/video01-tool.txt': 'Frame\tHook\n0\t1',
    'b/video01-phase.txt': 'Frame\tPhase\n0\tPreparation',
    'VID02.csv': CLEAN,
    'video03-tool.txt': 'Frame\tHook\n0\t1',
    'README.txt': 'Hello',
  };
  const { operations, remarks } = await readOperations(
    Object.entries(files).map(([path, text]) => ({ path, file: new Blob([text]) })),
  );
  expect(operations.map(({ title }) => title)).toEqual(['video01', 'VID02']);
  expect(remarks).toEqual([
    expect.stringContaining('README is left out'),
    expect.stringContaining('video03 is left out'),
  ]);
});
