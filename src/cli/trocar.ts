#!/usr/bin/env node
import { mkdir, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { description, version } from '../../package.json';
import { imageName } from '../formats/image-folder';
import { MODES } from '../laptool/decision';
import { DEFAULT_SETTINGS, MAX_BATCH, MAX_STEPS, METHODS, NETWORKS } from '../laptool/training/settings';
import { MAX_WINDOW } from '../protoflow/inputs';
import { DEFAULT_PHASE_SETTINGS, MAX_SIZE, PHASE_METHODS } from '../protoflow/training/settings';
import { BACKEND_CHOICES } from '../tensor/compute';
import { analyze } from './analyze';
import { convert, TARGETS } from './convert';
import { Headless } from './headless';
import { fail, note, showProgress } from './output';
import { evaluatePhases, phases, trainPhases } from './phases';
import { APP_FOLDER, DATA_FOLDER } from './places';
import { figures, report } from './report';
import { type Served, serve } from './server';
import { evaluate, train } from './train';

const USUAL_PORT = 4780;

const numberWhere =
  (isAllowed: (value: number) => boolean, expected: string) =>
  (text: string): number => {
    if (text.trim() === '' || !isAllowed(Number(text))) throw new InvalidArgumentError(`It must be ${expected}.`);
    return Number(text);
  };
const wholeFrom = (least: number, most = Infinity): ((text: string) => number) =>
  numberWhere(
    (value) => Number.isSafeInteger(value) && value >= least && value <= most,
    `a whole number from ${least}${most < Infinity ? ` to ${most}` : ''}`,
  );
const aboveZero = numberWhere((value) => value > 0 && value < Infinity, 'above 0');
const joinOption = (): Option =>
  new Option('--join <more...>', 'further video files, which follow the first as one case');
const backendOption = (): Option =>
  new Option('--backend <backend>', 'what runs the model').choices(BACKEND_CHOICES).default('auto');
const modelOption = (): Option => new Option('--model <file>', 'a Trocar model file').default('starter');
const FOLDER = "recordings and their labels, in Cholec80's or CholecT50's layout";
const LABEL_FOLDER = 'label files with phases, and tools or scene graphs';

const program = new Command('trocar').description(description).version(version);

program
  .command('serve', { isDefault: true })
  .description('serve the app on this machine (the default)')
  .option('--port <number>', `0 for any (default: ${USUAL_PORT}, or any if that is taken)`, wholeFrom(0, 65_535))
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .action(async ({ port, host }: { port?: number; host: string }) => {
    const listen = (on: number): Promise<Served> => serve(APP_FOLDER, { port: on, host, data: DATA_FOLDER });
    const { url } = await listen(port ?? USUAL_PORT).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EADDRINUSE') throw error;
      if (port !== undefined) throw new Error(`Port ${port} is taken. Give --port another.`);
      note(
        `Port ${USUAL_PORT} is taken. The browser keeps a library for each port, so cases saved there are not seen here.`,
      );
      return listen(0);
    });
    console.log(`Trocar is at ${url}`);
  });

program
  .command('analyze')
  .description('print the tools and phases in videos, images or folders of images, as JSON lines')
  .argument('<input...>', 'each is a case of its own')
  .addOption(joinOption())
  .option('--every <n>', 'a line for frames 0, n, 2n… (default: a line a second)', wholeFrom(1))
  .option('--fps <rate>', "a folder's images are one sequence at this rate", aboveZero)
  .addOption(new Option('--mode <mode>', 'whether the smoother may use later frames').choices(MODES).default('offline'))
  .addOption(backendOption())
  .addOption(modelOption())
  .addOption(new Option('--phase-model <file>', 'a Trocar model of phases').default('starter'))
  .option('--out <folder>', 'write a file a case, named by fingerprint, and skip those that exist')
  .action(analyze);

program
  .command('phases')
  .description("print each second's phase and prototype distances, from one case's tools or scene graphs")
  .argument('<labels...>', 'their format is recognised, and their phases are not looked at')
  .addOption(
    new Option('--mode <mode>', 'smoothed into chapters, or each second by itself').choices(MODES).default('offline'),
  )
  .option('--fps <rate>', "the recording's frame rate (default: what the files say, or 25)", aboveZero)
  .option('--part <name>', 'which label set, task or observation, in a file with several')
  .addOption(modelOption())
  .action(phases);

program
  .command('info')
  .description("print a video's frames, duration, codec and displayed size, as JSON")
  .argument('<video>')
  .addOption(joinOption())
  .action((video: string, options: { join?: string[] }) =>
    Headless.use([], async (headless) => {
      await headless.choose([video, ...(options.join ?? [])]);
      const { table, codec, width, height } = await headless.call('describe');
      showProgress('');
      console.log(
        JSON.stringify({
          frames: table.times.length,
          duration: Number(table.duration.toFixed(6)),
          codec,
          width,
          height,
        }),
      );
    }),
  );

program
  .command('frames')
  .description('write exact frames as PNG')
  .argument('<video>')
  .addOption(joinOption())
  .requiredOption('--at <frames>', 'frame numbers from 0, such as 0,13', (text) => text.split(',').map(wholeFrom(0)))
  .requiredOption('--out <folder>', 'where to write them')
  .action((video: string, options: { join?: string[]; at: number[]; out: string }) =>
    Headless.use([], async (headless) => {
      await headless.choose([video, ...(options.join ?? [])]);
      const damaged = await headless.call(
        'frames',
        { frames: options.at, type: 'image/png' },
        async ({ frame, image }: { frame: number; image: Uint8Array }) => {
          await mkdir(options.out, { recursive: true });
          await writeFile(join(options.out, imageName(frame, 'png')), image);
        },
      );
      if (damaged.length > 0) throw new Error(`Not written, as the recording is damaged there: ${damaged.join(', ')}.`);
    }),
  );

program
  .command('convert')
  .description("write one case's label files in another format")
  .argument('<labels...>', 'their format is recognised')
  .addOption(new Option('--to <format>', 'the format to write').choices(TARGETS).makeOptionMandatory())
  .option('--fps <rate>', "the recording's frame rate (default: what the files say, or 25)", aboveZero)
  .option('--video <file>', 'the recording, for exact frame times and length')
  .option('--part <name>', 'which label set, task or observation, in a file with several')
  .option('--proposals', "include a case file's unreviewed proposals")
  .option('--out <path>', 'a file in place of standard output; for images, a folder')
  .option('--checked', 'for images: you have looked at the strip that a run without this writes')
  .action(convert);

program
  .command('report')
  .description("print one case's operative summary, as one HTML file")
  .argument('<labels...>', 'their format is recognised')
  .option('--fps <rate>', "the recording's frame rate (default: what the files say, or 25)", aboveZero)
  .option('--part <name>', 'which label set, task or observation, in a file with several')
  .option('--video <file>', 'the recording, for stills')
  .option('--checked', 'with --video: you have looked at the strip that a run without this writes')
  .option('--out <file>', 'in place of standard output')
  .addOption(modelOption())
  .option('--no-model', 'propose no phases and raise no flags, which needs no browser')
  .action(report);

program
  .command('figures')
  .description("print many cases' figures, as one CSV")
  .argument('<labels...>', 'label files, or folders of them')
  .option('--fps <rate>', "the recordings' frame rate (default: what the files say, or 25)", aboveZero)
  .addOption(modelOption())
  .option('--no-model', 'propose no phases where none are labelled')
  .action(figures);

program
  .command('train')
  .description('train a model, and print its scores on held-out labels beside those of the one it started from')
  .argument('<folder>', FOLDER)
  .requiredOption('--out <file>', 'the model file to write')
  .addOption(
    new Option('--method <method>', 'quick trains the heads alone').choices(METHODS).default(DEFAULT_SETTINGS.method),
  )
  .addOption(
    new Option('--network <network>', "which of the paper's").choices(NETWORKS).default(DEFAULT_SETTINGS.network),
  )
  .option('--fresh', 'start the heads anew, on the labelled tools alone', false)
  .option('--steps <count>', "in place of the method's own", wholeFrom(1, MAX_STEPS))
  .option('--rate <rate>', "of learning, in place of the method's own", aboveZero)
  .option('--batch <count>', "in place of the method's own", wholeFrom(1, MAX_BATCH))
  .option('--title <text>', 'the name shown in the app', 'My model')
  .addOption(backendOption())
  .addOption(modelOption())
  .action(train);

program
  .command('evaluate')
  .description("print a model's scores on every labelled second, as JSON")
  .argument('<folder>', FOLDER)
  .addOption(backendOption())
  .addOption(modelOption())
  .action(evaluate);

program
  .command('train-phases')
  .description('train ProtoFlow, and print its scores on held-out labels beside those of --model')
  .argument('<folder>', LABEL_FOLDER)
  .requiredOption('--out <file>', 'the model file to write')
  .addOption(
    new Option('--method <method>', "quick moves --model's prototypes; the others start anew")
      .choices(PHASE_METHODS)
      .default(DEFAULT_PHASE_SETTINGS.method),
  )
  .option('--window <frames>', 'of each graph, 3 s apart', wholeFrom(1, MAX_WINDOW), DEFAULT_PHASE_SETTINGS.window)
  .option('--no-memory', 'of the operation so far')
  .option('--adjacency', 'reconstruct the edges too', false)
  .option('--size <count>', "of the hidden layers, in place of the method's own", wholeFrom(2, MAX_SIZE))
  .option('--steps <count>', "the most in each stage, in place of the method's own", wholeFrom(1, MAX_STEPS))
  .option('--seed <number>', 'for the starting weights and the batches', wholeFrom(0), DEFAULT_PHASE_SETTINGS.seed)
  .option('--title <text>', 'the name shown in the app', 'My phases')
  .addOption(backendOption())
  .addOption(modelOption())
  .action(trainPhases);

program
  .command('evaluate-phases')
  .description("print a phase model's scores on every labelled second, as JSON")
  .argument('<folder>', LABEL_FOLDER)
  .addOption(modelOption())
  .action(evaluatePhases);

// A reader such as `head` may stop listening early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(error);
  process.exit();
});

// Playwright would only close the browser, and a cancelled batch would go on with the next input.
for (const signal of ['SIGTERM', 'SIGHUP'] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

await program.parseAsync().catch(fail);
