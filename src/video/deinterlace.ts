import { copied } from './copy';

/** Replaces each plane's odd lines, the bottom field, with the mean of the lines above and below. */
export function keepTopField(buffer: ArrayBuffer, layout: readonly PlaneLayout[], isDeep = false): void {
  layout.forEach(({ offset, stride }, index) => {
    const bytes = (layout[index + 1]?.offset ?? buffer.byteLength) - offset;
    const plane = isDeep ? new Uint16Array(buffer, offset, bytes / 2) : new Uint8Array(buffer, offset, bytes);
    const line = stride / plane.BYTES_PER_ELEMENT;
    for (let start = line; start < plane.length; start += 2 * line) {
      const below = start + line < plane.length ? line : -line;
      for (let sample = start; sample < start + line; sample++)
        plane[sample] = ((plane[sample - line] as number) + (plane[sample + below] as number) + 1) >> 1;
    }
  });
}

/** One moment in place of two woven together. Closes `woven`. */
export function deinterlaced(woven: VideoFrame): Promise<VideoFrame> {
  return copied(woven, (buffer, layout, format) => keepTopField(buffer, layout, /P1\d$/.test(format)));
}
