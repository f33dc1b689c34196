import { paintInstrument } from './instruments';
import { PRACTICE, posesAt, writeScript } from './script';
import { paintTissue } from './tissue';

const { width, height, rate } = PRACTICE;

function penOf(canvas: OffscreenCanvas): OffscreenCanvasRenderingContext2D {
  return canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
}

/** Light falling off towards the rim of the endoscope's image, and black beyond it. */
function paintRim(radius: number): OffscreenCanvas {
  const rim = new OffscreenCanvas(width, height);
  const pen = penOf(rim);
  const falloff = pen.createRadialGradient(width / 2, height / 2, radius * 0.35, width / 2, height / 2, radius + 3);
  falloff.addColorStop(0, '#0000');
  falloff.addColorStop(0.975, '#0006');
  falloff.addColorStop(1, '#000');
  pen.fillStyle = falloff;
  pen.fillRect(0, 0, width, height);
  return rim;
}

/** A painter of one drawn operation. It reuses its canvas: copy a frame before asking for the next. */
export function createScene(seed: number): (frame: number) => OffscreenCanvas {
  const script = writeScript(seed);
  const tissue = paintTissue(seed);
  const rim = paintRim(script.radius);
  const canvas = new OffscreenCanvas(width, height);
  const pen = penOf(canvas);
  return (frame) => {
    const time = frame / rate;
    const zoom = 1.42 + 0.06 * Math.sin(0.23 * time + seed) + 0.008 * Math.sin(1.6 * time);
    pen.translate(width / 2 + 26 * Math.sin(0.31 * time + seed), height / 2 + 16 * Math.sin(0.43 * time));
    pen.rotate(0.05 * Math.sin(0.19 * time));
    pen.scale(zoom, zoom);
    pen.drawImage(tissue, -tissue.width / 2, -tissue.height / 2);
    pen.resetTransform();
    for (const pose of posesAt(script, frame)) paintInstrument(pen, pose);
    pen.drawImage(rim, 0, 0);
    return canvas;
  };
}
