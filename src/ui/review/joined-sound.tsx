import type { ReactElement } from 'react';
import { timeOf } from '../../case/frame-table';
import { placed } from '../../sources/reorder';
import { type OpenCase, useLive } from '../../state/store';
import { Sound } from './sound';

/** The sound of whichever of a case's files is on screen. */
export function JoinedSound({ current }: { current: OpenCase }): ReactElement | undefined {
  const { source, recording, table, partSoundStarts } = current;
  const parts = placed(recording.parts ?? []);
  const index = useLive(({ view }) => parts.findIndex(({ end }) => view.frame < end));
  const [part, start] = [parts[index], partSoundStarts?.[index]];
  const file = source.kind === 'videos' && source.files[index];
  if (!part || !file || start === undefined) return undefined;
  return <Sound key={index} file={file} start={start - timeOf(table, part.start)} />;
}
