import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Plugin } from 'vite';

const GLUE = createRequire(import.meta.url).resolve(
  '@tensorflow/tfjs-backend-wasm/wasm-out/tfjs-backend-wasm-threaded-simd.js',
);

function replaceOnce(code: string, from: string | RegExp, to: string): string {
  const replaced = code.replace(from, () => to);
  if (replaced === code) throw new Error(`tfjs-backend-wasm has changed: it no longer has ${from}.`);
  return replaced;
}

/** Makes tfjs's threaded wasm survive minifying, and use every core. */
export function tfjsThreads(): Plugin {
  return {
    name: 'tfjs-threads',
    enforce: 'pre',
    transform(code: string, id: string): string | undefined {
      if (id.endsWith('tfjs-backend-wasm/dist/backend_wasm.js')) {
        // It builds its workers from a function's toString(), which once bundled names variables that they lack.
        const fromFunction = /`var WasmBackendModuleThreadedSimd = ` \+\s+wasmFactoryThreadedSimd\.toString\(\)/;
        return replaceOnce(code, fromFunction, JSON.stringify(readFileSync(GLUE, 'utf8')));
      }
      if (!id.endsWith('wasm-out/tfjs-backend-wasm-threaded-simd.js')) return undefined;
      // It halves the count of cores, taking half for hyperthreads, and starts eight workers whatever the count.
      const allCores = replaceOnce(code, 'navigator["hardwareConcurrency"]', '2*navigator.hardwareConcurrency');
      return replaceOnce(allCores, 'pthreadPoolSize=8', 'pthreadPoolSize=Math.min(8,navigator.hardwareConcurrency)');
    },
  };
}
