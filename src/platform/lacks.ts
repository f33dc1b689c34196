/** What this browser, at this address, cannot do: the cause, what is lost by it, and the remedy. */
export function browserLacks(): string[] {
  const NEWER = 'Use a current Chrome, Edge or Firefox.';
  if (!('VideoFrame' in globalThis))
    return [
      `This browser lacks WebCodecs, so it cannot open a case. You can still back up, restore and export the library. ${NEWER}`,
    ];
  const lacks: string[] = [];
  if (!isSecureContext)
    lacks.push(
      'This page is not served securely. Video is slower, and there is no graphics card, live source, cutting of clips or working offline. Edit a case in one tab at a time. For all of Trocar, open it over https or at localhost.',
    );
  else if (!('VideoDecoder' in globalThis))
    lacks.push(`This browser has no video decoder for Trocar to use, so video is slower. ${NEWER}`);
  return lacks;
}
