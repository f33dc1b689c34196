// Installs and builds whatever is missing or out of date. Plain JavaScript, since it runs before anything is installed.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

/** @type {(command: string) => boolean} */
function succeeds(command) {
  try {
    execSync(command, { stdio: ['inherit', process.stderr, 'inherit'] });
    return true;
  } catch {
    return false;
  }
}

/** @type {(path: string) => number} */
function changedAt(path) {
  if (!existsSync(path)) return 0;
  const found = statSync(path);
  return Math.max(
    found.mtimeMs,
    ...(found.isDirectory() ? readdirSync(path).map((name) => changedAt(join(path, name))) : []),
  );
}

/** @type {(product: string, sources: string[], command: string) => void} */
function refresh(product, sources, command) {
  if (changedAt(product) < Math.max(...sources.map(changedAt)) && !succeeds(command)) process.exit(1);
}

/**
 * To prepare a git clone, npm runs an install in it. Under --global that links the clone, which is about to be deleted,
 * where the package is to go, and drops the dependencies there. So the link goes, and package.json bundles them.
 * github.com/npm/cli/issues/6984
 * @type {() => void}
 */
function unlinkClone() {
  const { npm_config_global, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;
  if (!npm_config_global || isInnerInstall || !/_cacache.tmp.git-clone/.test(process.cwd())) return;
  const place = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'trocar');
  if (!existsSync(place) || realpathSync(place) !== realpathSync('.')) return;
  unlinkSync(place);
  mkdirSync(place);
}

const INSTALLED = 'node_modules/.package-lock.json';
// npm passes its options down, and those of a global install would have nothing installed here.
const INSTALL = 'npm ci --include=dev --global=false';
const SOURCES = [
  'src',
  'scripts',
  'public',
  'models',
  'index.html',
  'headless.html',
  'benchmark.html',
  'vite.config.ts',
];

// As `prepare`, this builds the app for `npm pack` and for an install from git, and leaves `npm ci` to install alone.
if (process.env.npm_lifecycle_event === 'prepare') {
  if (process.env.npm_command === 'ci') process.exit();
  unlinkClone();
  if (!existsSync('node_modules/vite') && !succeeds(INSTALL)) process.exit(1);
} else refresh(INSTALLED, ['package-lock.json'], INSTALL);
refresh('dist/cli/trocar.js', [INSTALLED, 'package.json', ...SOURCES], 'npm run build');

if (process.argv.includes('--browser')) {
  const { tsImport } = await import('tsx/esm/api');
  const { findBrowser } = await tsImport('../src/cli/browser.ts', import.meta.url);
  // As root on Debian, its own package also brings the system libraries that a bare machine lacks.
  const ready =
    findBrowser() ||
    (process.getuid?.() === 0 && succeeds('apt-get update && apt-get install --yes chromium')) ||
    succeeds('npx playwright install --no-shell chromium');
  if (!ready) {
    console.error('No browser could be installed. Install Chromium or Chrome, or set TROCAR_BROWSER to one.');
    process.exit(1);
  }
}
