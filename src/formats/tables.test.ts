import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FIRST_SET, newDocument } from '../case/document';
import { steadyTable } from '../case/frame-table';
import { convert } from '../testing/convert';
import { importLabels } from './import';
import { readLabelFile } from './read';
import { documentSchema } from './schemas';

const HEADER = 'kind,label,start_frame,end_frame,start_s,end_s\n';
const CLEAN = `${HEADER}phase,Preparation,0,2000,0,80\ntool,SpecimenBag,38,1525,1.52,61\n`;

test.each(
  Object.entries({
    'as written': CLEAN,
    'by Excel in German':
      '\uFEFFsep=;\r\nKind;Label;Start (s);End (s);;\r\nPhase;Preparation;0;80,0;;\r\n;;;;;\r\nTool;Specimen bag;1,52;61;;\r\n',
    'with a title, reordered and in capitals':
      'Case 12, second reading\n\nEND\tLABEL\tSTART\n0:01:20\tPREPARATION\t0:00:00\n\n1:01\tspecimen_bag\t0:01.52',
    'typed with spaces': 'label, from, to\r preparation , 0 s, 80 s\r"specimen-bag", 1.52, 61\r',
    'in frames with thousands marked': 'Label;Start frame;End frame\nPreparation;0;2 000\nSpecimenBag;38,0;1.525\n',
    'with a total, an exponent and a full stop':
      'Label,Start frame,End frame\nPreparation.,0,2E+03\nSpecimenBag,38,1525\nTotal,38,3525',
    'with a row added in seconds only': `${HEADER}phase,Preparation,0,2000,0,80\ntool,SpecimenBag,,,1.52,61\n`,
  }),
)('an interval table reads the same %s', async (_, text) => {
  expect(await convert([text], 'csv')).toBe(CLEAN);
});

const TOOLS =
  'Frame\tGrasper\tBipolar\tHook\tScissors\tClipper\tIrrigator\tSpecimenBag\n0\t1\t0\t0\t0\t0\t0\t0\n25\t1\t0\t1\t0\t0\t0\t0\n';

test.each(
  Object.entries({
    'with no header': TOOLS.replace(/.*\n/, '').replaceAll('\n', '\r\n'),
    'with spaces': TOOLS.replaceAll('\t', '   '),
    'with a title, commas and lower case': `Video 1\n\n${TOOLS.replaceAll('\t', ',').toLowerCase()}\n\n`,
    'reordered, with blanks, crosses and remarks':
      'Hook;Frame;Specimen bag;Grasper;Bipolar;Scissors;Clipper;Irrigator;Comment\nx;25;;X;;;;;smoke\n;0;;1,0;;;;;\n',
  }),
)('a tool table reads the same %s', async (_, text) => {
  expect(await convert([text], 'cholec80-tool')).toBe(TOOLS);
});

test('phases may be numbers, in other spellings, or given for every frame', async () => {
  const expected = 'Frame\tPhase\n0\tPreparation\n25\tCalotTriangleDissection\n';
  const everyFrame = Array.from({ length: 30 }, (_, frame) => `${frame}\t${frame < 13 ? 0 : 1}\r\n`).join('');
  expect(await convert([everyFrame], 'cholec80-phase')).toBe(expected);
  expect(await convert([everyFrame], 'csv')).toContain('phase,CalotTriangleDissection,13,30,');
  expect(await convert(['frame,phase\n0,preparation\n25,carlot-triangle-dissection'], 'cholec80-phase')).toBe(expected);
});

test('missing rows stay unreviewed, and are never written as "no tool"', async () => {
  const gapped = `${TOOLS}100\t0\t0\t0\t0\t0\t0\t0\n`;
  expect(await convert([gapped], 'csv')).toContain('unreviewed,Unreviewed,50,100,2,4');
  for (const format of ['csv', 'cvat', 'eaf'])
    expect(await convert([await convert([gapped], format)], 'cholec80-tool')).toMatch(/\n25\t[^\n]*\n(100\t.*\n)?$/);
});

test('a name that looks like a formula is not one in a spreadsheet', async () => {
  const typed = 'label,start,end\n=1+1,0,1\n';
  expect(await convert([typed], 'csv')).toContain(`tool,"'=1+1",0,25`);
  expect(await convert([typed], 'cholec80-tool')).toBe(`Frame\t"'=1+1"\n0\t1\n`);
});

test('tracks, untimed slots and open ranges are read as their makers mean them', async () => {
  const shape = (frame, outside) => `<box frame="${frame}" outside="${outside}"/>`;
  const cvat = `<annotations><meta><task><stop_frame>49</stop_frame></task></meta><track label="hook">${shape(5, 0)}${shape(10, 1)}${shape(25, 0)}</track></annotations>`;
  expect(await convert([cvat], 'csv')).toBe(`${HEADER}tool,Hook,5,10,0.2,0.4\ntool,Hook,25,50,1,2\n`);
  const slots =
    '<TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="b"/><TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="2000"/>';
  const tier =
    '<TIER TIER_ID="Hook"><ANNOTATION><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"/></ANNOTATION></TIER>';
  const eaf = `<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR TIME_ORIGIN="1000"/></HEADER><TIME_ORDER>${slots}</TIME_ORDER>${tier}</ANNOTATION_DOCUMENT>`;
  expect(await convert([eaf], 'csv')).toBe(`${HEADER}tool,Hook,25,50,1,2\n`);
  const task = JSON.stringify([
    {
      annotations: [
        {
          result: [
            {
              type: 'timelinelabels',
              value: {
                timelinelabels: ['Hook'],
                ranges: [
                  { start: 1, end: 10 },
                  { start: 21, end: null },
                ],
              },
            },
          ],
        },
      ],
    },
  ]);
  await expect(convert([task], 'csv')).rejects.toThrow('--fps');
  expect(await convert([task], 'csv', { fps: 10 })).toBe(`${HEADER}tool,Hook,0,10,0,1\ntool,Hook,20,21,2,2.1\n`);
});

test.each(
  [
    ['', 'It is empty'],
    ['Dear colleague,\nsee you at eight.', 'no label format'],
    [Buffer.from(CLEAN, 'utf16le'), 'Save it as UTF-8'],
    ['label,start,end\nHook,1,2\nHook,soon,4', 'Line 3: "soon" is not a time'],
    ['label,start,end\nHook,5,2', 'Line 2: it ends before it starts'],
    ['label,start,end\nHook,"1,500",2000', 'thousands or decimals'],
    ['label,start,end\nHook,0,999999999', 'past the limit'],
    [`${TOOLS}50\t1\t0`, 'Line 4: it stops before the column Hook'],
    [`${TOOLS}50\t2\t0\t0\t0\t0\t0\t0`, '"2" under Grasper'],
    [`${TOOLS}25\t0\t0\t0\t0\t0\t0\t0`, 'frame 25 is on line 3 too'],
    ['<annotations><image id="0">', 'Missing end tag'],
    ['<a>'.repeat(100_000), 'nested too deeply'],
    ['{"format":"trocar-case","version":2}', 'newer Trocar'],
  ].map(([content, cause]) => ({ content, cause })),
)('a faulty file is refused with "$cause"', ({ content, cause }) =>
  expect(convert([content], 'csv')).rejects.toThrow(cause),
);

test('frames and seconds that disagree are refused, since either may be the edited one', async () => {
  const video = { table: steadyTable(2000, 25), recording: { width: 2, height: 2 } };
  const edited = CLEAN.replace('1.52,61', '1.52,65');
  await expect(convert([edited], 'csv', { video })).rejects.toThrow('Line 3: frame 1525 is at 61 s, not 65 s');
  await expect(convert([edited], 'csv')).rejects.toThrow('Line 3: frame 1525 is at 61 s, not 65 s');
});

test('a damaged file is read or refused in words, and never makes an unsound case', async () => {
  const samples = await Promise.all(
    ['csv', 'cvat', 'eaf', 'vtt', 'label-studio', 'cholec80-tool'].map((format) =>
      convert([`${HEADER}phase,Preparation,0,3,,\ntool,Hook,1,2,,`], format),
    ),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...samples),
      fc.noBias(fc.nat(9999)),
      fc.nat(20),
      fc.string(),
      async (sample, place, cut, text) => {
        const damaged = sample.slice(0, place % sample.length) + text + sample.slice((place % sample.length) + cut);
        const fault = await readLabelFile(new Blob([damaged]), 'labels').then(
          () => undefined,
          (error) => error.cause,
        );
        expect(fault).not.toBeInstanceOf(TypeError);
        if (fault) return;
        const { parts } = await readLabelFile(new Blob([damaged]), 'labels');
        const importing = async () =>
          importLabels(newDocument(), parts, {
            set: FIRST_SET,
            table: steadyTable(9, 25),
            rate: 25,
            silenceIsAbsence: true,
          });
        await importing().then(
          ({ document }) => documentSchema.parse(document),
          (error) => expect(error).not.toBeInstanceOf(TypeError),
        );
      },
    ),
    { seed: 1, numRuns: 600 },
  );
});
