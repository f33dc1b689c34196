import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

// This file lies two folders down, in src/cli and once built in dist/cli.
const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

export const APP_FOLDER = resolve(PROJECT, 'dist/app');
export const DATA_FOLDER = resolve(process.env.TROCAR_DATA || resolve(PROJECT, '../shared/data'));
