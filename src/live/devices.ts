/// <reference types="dom-mediacapture-transform" />
/** Capture cards and cameras. */
import { messageOf } from '../case/errors';
import type { Signal } from './signal';

const FAULTS: Record<string, string> = {
  NotAllowedError:
    'The browser may not use cameras for Trocar. Allow that from the icon in the address bar, and try again.',
  NotFoundError: 'No capture card or camera was found. Plug one in, and try again.',
  OverconstrainedError: 'That device is no longer there. Plug it in, or choose another.',
  NotReadableError: 'The device does not answer. Close any other program that uses it, and try again.',
};

export interface Connection {
  track: MediaStreamTrack;
  frames: ReadableStream<VideoFrame>;
  device?: string;
  signal: Signal;
}

/** The picture alone: a theatre's sound is never asked for. */
export async function connect(deviceId: ConstrainDOMString | undefined): Promise<Connection> {
  if (!navigator.mediaDevices || typeof MediaStreamTrackProcessor === 'undefined')
    throw new Error(
      'This browser cannot record a live source here. Use a current Chrome or Edge, at localhost or over https.',
    );
  // Without "none", the browser would crop or stretch the device's picture to the size that is asked for.
  const video = { deviceId, width: 1920, height: 1080, frameRate: { ideal: 30 }, resizeMode: 'none' };
  const stream = await navigator.mediaDevices.getUserMedia({ video }).catch((cause: Error) => {
    throw new Error(FAULTS[cause.name] ?? `The device cannot be opened. ${messageOf(cause)}`, { cause });
  });
  const track = stream.getVideoTracks()[0] as MediaStreamVideoTrack;
  const { deviceId: device, width = 0, height = 0, frameRate } = track.getSettings();
  // A few frames can wait out a slow moment. More would use up the device's own.
  const { readable } = new MediaStreamTrackProcessor({ track, maxBufferSize: 4 });
  return { track, frames: readable, device, signal: { width, height, rate: frameRate || 30 } };
}

export async function listDevices(): Promise<{ id: string; name: string }[]> {
  return ((await navigator.mediaDevices?.enumerateDevices()) ?? [])
    .filter(({ kind, deviceId }) => kind === 'videoinput' && deviceId)
    .map(({ deviceId, label }, index) => ({ id: deviceId, name: label || `Device ${index + 1}` }));
}
