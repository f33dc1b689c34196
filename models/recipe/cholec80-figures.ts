/** `npx tsx models/recipe/cholec80-figures.ts`: writes the distribution of each figure over Cholec80's operations. */
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../src/case/arrays';
import { readLabels } from '../../src/cli/convert';
import { DATA_FOLDER } from '../../src/cli/places';
import { caseFromFiles } from '../../src/formats/convert';
import { labelGroups } from '../../src/formats/data-folder';
import { chronicleOf } from '../../src/review/chronicle';
import { type Figure, figuresOf } from '../../src/review/figures';

const folder = join(DATA_FOLDER, 'cholec80');
const operations = [...labelGroups(readdirSync(folder), (name) => name).values()];
const figures: Figure[] = [];
for (const names of operations) {
  const files = await Promise.all(names.map((name) => readLabels(join(folder, name))));
  figures.push(...figuresOf(chronicleOf(caseFromFiles(files, { wholePreset: true }).sheet)));
}
const sorted = [...grouped(figures, ({ key }) => key)].map(([key, own]) => [
  key,
  own.map(({ value }) => value).sort((a, b) => a - b),
]);
const credit =
  'Measured on Cholec80: Twinanda, Shehata, Mutter, Marescaux, de Mathelin, Padoy. EndoNet. IEEE TMI 2016.';
writeFileSync(
  'models/cholec80-figures.json',
  `${JSON.stringify({ credit, operations: operations.length, sorted: Object.fromEntries(sorted) })}\n`,
);
