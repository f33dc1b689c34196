import type { Command } from './commands';
import { pickRecordingFolder } from './files';
import { renameCase, saveRecording } from './library';
import { openLive } from './live-source';
import { report } from './notices';
import { askToRearrange } from './rearranging';
import { type AppState, type OpenCase, useApp } from './store';

const anywhere = (title: string, run: Command['run']): Command => ({
  menu: 'Case',
  title,
  keys: [],
  run,
  available: () => true,
});

function onCase(
  title: string,
  run: (current: OpenCase) => unknown,
  fits: (current: OpenCase, state: AppState) => boolean,
): Command {
  return {
    ...anywhere(title, () => run(useApp.getState().current as OpenCase)),
    available: (state) => state.current !== undefined && fits(state.current, state),
  };
}

const rearrange = (current: OpenCase): Promise<void> => askToRearrange(current).catch(report);

/** The Case menu's commands about where a recording comes from. */
export const SOURCE_COMMANDS = {
  openFolder: anywhere('Open a folder', () => pickRecordingFolder()),
  live: anywhere('Record a live source', openLive),
  saveRecording: onCase('Save the recording', saveRecording, ({ isRecordedHere }) => isRecordedHere === true),
  rename: { ...onCase('Rename the case', renameCase, () => true), keys: ['f2'] },
  parts: onCase(
    'Reorder or add files',
    rearrange,
    ({ recording, source, isRecordedHere }, { readOnly }) =>
      !readOnly && !isRecordedHere && recording.kind === 'file' && source.kind === 'videos',
  ),
  imageRate: onCase(
    'Change the rate of the images',
    rearrange,
    ({ source }, { readOnly }) => !readOnly && source.kind === 'images',
  ),
};
