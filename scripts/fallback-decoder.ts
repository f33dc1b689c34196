import type { Plugin } from 'vite';

const NOTHING = '\0no-fallback-decoder';

/** With `TROCAR_FALLBACK=none`, the addresses of FFmpeg's two files are empty, and the build holds no GPL code. */
export const fallbackSwitch: Plugin = {
  name: 'fallback-switch',
  enforce: 'pre',
  resolveId: (id) => (process.env.TROCAR_FALLBACK === 'none' && id.startsWith('@ffmpeg/core') ? NOTHING : undefined),
  load: (id) => (id === NOTHING ? "export default ''" : undefined),
};
