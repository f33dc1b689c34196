import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import reference from './fixtures/reference.json' with { type: 'json' };
import { seededWeights } from './harness/seeded-weights';
import { changedModel, DRAWN_CLIP, fixture, pick, settledOn, test, trocar } from './support';

function toInception({ description, tensors }) {
  Object.assign(description, { title: 'Seeded', backbone: 'inception-v1' });
  for (const name of tensors.keys()) if (/^(backbone|ground)\./.test(name)) tensors.delete(name);
  for (const [name, tensor] of seededWeights(reference.inception.shapes)) tensors.set(`backbone.${name}`, tensor);
  const [gates] = tensors.get('gru.weight_ih_l0').shape;
  tensors.set('gru.weight_ih_l0', seededWeights({ input: [gates, 1024] }).get('input'));
}

const inUse = (page) => page.getByLabel('Model').locator('option:checked');

test('Inception V1 can be chosen in the app and on the command line', async ({ app }, testInfo) => {
  const model = await changedModel(testInfo.outputPath('inception.safetensors'), toInception);
  await pick(app, DRAWN_CLIP);
  await settledOn(app, 0);
  const starterScores = await app.locator('.tool-bar .score').allTextContents();
  const [chooser] = await Promise.all([app.waitForEvent('filechooser'), app.getByLabel('Model').selectOption('file')]);
  await chooser.setFiles(model);
  await expect(inUse(app)).toHaveText('Seeded (Inception V1)');

  const { lines } = await trocar('analyze', DRAWN_CLIP, '--model', model, '--every', '1000');
  const scores = Object.values(lines[0].scores).map((score) => `${Math.round(100 * score)}%`);
  expect(scores).not.toEqual(starterScores);
  await expect(app.locator('.tool-bar .score')).toHaveText(scores);

  await app.getByLabel('Model').selectOption('starter');
  await expect(app.locator('.tool-bar .score')).toHaveText(starterScores);
});

test('a bad model is refused with its cause, and the one in use stays', async ({ app }, testInfo) => {
  const changed = (name, change) => changedModel(testInfo.outputPath(`${name}.safetensors`), change);
  const file = (name, buffer) => ({ name: `${name}.safetensors`, buffer, mimeType: 'application/octet-stream' });
  const bad = [
    [file('video', readFileSync(fixture('plain.mp4'))), 'It is not a safetensors file'],
    [file('half', readFileSync('models/starter.safetensors').subarray(0, 5e6)), 'It is cut off'],
    [await changed('newer', ({ description }) => Object.assign(description, { format: 2 })), 'another version'],
    [
      await changed('lacking', ({ tensors }) => tensors.delete('backbone.bn1.bias')),
      'lacks the weight backbone.bn1.bias',
    ],
    [await changed('nan', ({ tensors }) => tensors.get('fc1.bias').values.fill(Number.NaN)), 'fc1.bias is damaged'],
    [await changed('tools', ({ description }) => description.tools.push('Stapler')), 'do not fit its lists of tools'],
    [await changed('shape', ({ tensors }) => tensors.get('gru.weight_ih_l0').shape.reverse()), 'do not fit together'],
  ];
  await pick(app, DRAWN_CLIP);
  await settledOn(app, 0);
  for (const [model, cause] of bad) {
    await pick(app, model);
    await expect(app.getByRole('alert')).toContainText(cause);
  }
  await expect(inUse(app)).toHaveText('Starter (MobileNetV3)');
  await app.keyboard.press('Shift+ArrowRight');
  await settledOn(app, 25);
});

test('a recording unlike the training data is said to be so, with a way to Train', async ({ app }) => {
  await pick(app, DRAWN_CLIP);
  await expect(app.getByText('Whole case analysed')).toBeVisible();
  await expect(app.getByText('unfamiliar ground')).toBeHidden();
  await pick(app, fixture('plain.mp4'));
  await expect(app.getByText('unfamiliar ground')).toBeVisible();
  await app.getByRole('button', { name: 'Go to Train' }).click();
  await expect(app.getByRole('checkbox', { name: 'Case 2' })).toBeChecked();
});

test('a sure combination that the model was not trained on is kept, and flagged as rare', async ({ app }, testInfo) => {
  const model = await changedModel(testInfo.outputPath('rare.safetensors'), ({ tensors }) => {
    tensors.get('fc1.weight').values.fill(0);
    tensors.get('fc1.bias').values.set([-9, -9, 9, 9, 9, -9, -9]);
  });
  await pick(app, DRAWN_CLIP);
  await settledOn(app, 0);
  await expect(app.getByText('Rare combination')).toBeHidden();
  await pick(app, model);
  await expect(app.getByText('Rare combination')).toBeVisible();
  const { lines } = await trocar('analyze', DRAWN_CLIP, '--model', model);
  expect(lines[1]).toMatchObject({ tools: ['Hook', 'Scissors', 'Clipper'], rare: true });
});

test('models are in the backup, and one that is deleted gives way to the starter', async ({ app }, testInfo) => {
  await pick(
    app,
    await changedModel(testInfo.outputPath('mine.safetensors'), ({ description }) =>
      Object.assign(description, { title: '<b>Mine' }),
    ),
  );
  await app.getByRole('button', { name: 'Train' }).click();
  const [mine, starter] = [/^<b>Mine/, /^Starter/].map((name) => app.getByRole('radio', { name }));
  await expect(mine).toBeChecked();
  await app.getByRole('menuitem', { name: 'Case' }).click();
  const [backup] = await Promise.all([
    app.waitForEvent('download'),
    app.getByRole('menuitem', { name: 'Back up' }).click(),
  ]);
  await backup.saveAs(testInfo.outputPath('backup.zip'));

  app.once('dialog', (dialog) => dialog.accept());
  await app.getByRole('button', { name: 'Delete' }).click();
  await expect(mine).toBeHidden();
  await expect(starter).toBeChecked();
  await pick(app, testInfo.outputPath('backup.zip'));
  await mine.click();
  await expect(mine).toBeChecked();
});
