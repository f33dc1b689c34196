import { frameOf } from './picture';

type Retouch = (buffer: ArrayBuffer, layout: PlaneLayout[], format: VideoPixelFormat) => void;

/** The same pixels in memory of their own, which leaves a hardware decoder its small pool of frames. Closes `frame`. */
export async function copied(frame: VideoFrame, retouch?: Retouch): Promise<VideoFrame> {
  try {
    const format = frame.format ?? 'RGBX';
    const options = frame.format ? {} : { format };
    const buffer = new ArrayBuffer(frame.allocationSize(options));
    const layout = await frame.copyTo(buffer, options);
    retouch?.(buffer, layout, format);
    const { width, height } = frame.visibleRect as DOMRectReadOnly;
    const colorSpace = frame.format ? frame.colorSpace.toJSON() : undefined;
    const { displayWidth, displayHeight } = frame;
    return frameOf(buffer, { format, codedWidth: width, codedHeight: height, displayWidth, displayHeight, colorSpace });
  } finally {
    frame.close();
  }
}
