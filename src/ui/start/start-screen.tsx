import { Film, FolderOpen, Images, PenTool, Video } from 'lucide-react';
import type { ReactElement } from 'react';
import { openPractice, openSample } from '../../state/cases';
import { COMMANDS } from '../../state/commands';
import { SOURCE_COMMANDS } from '../../state/source-commands';
import { useApp } from '../../state/store';
import { startTour } from '../tour/tour';
import { BrowserNotes, OfflineStatus } from './installation';
import { Library } from './library';
import './start.css';

export function StartScreen(): ReactElement {
  const sampleIsLocal = useApp((state) => state.sampleIsLocal);
  const isReturning = useApp((state) => Boolean(state.library?.length));
  return (
    <main className={isReturning ? 'start returning' : 'start'}>
      <h1>See which tools are in view, and where</h1>
      <p className="quiet welcome">
        Trocar analyses laparoscopic video as it plays, in this browser. Nothing is uploaded.
      </p>
      {!isReturning && (
        <button type="button" className="primary tour-offer" onClick={startTour}>
          New here? Take the one-minute tour
        </button>
      )}
      <BrowserNotes />
      <button type="button" className="card drop-zone" onClick={COMMANDS.open.run}>
        <FolderOpen size={30} />
        <strong>Drop a recording here, or choose a file</strong>
        <span>
          A video of any size, or several files of one operation, with any label files. Labels and scene graphs also
          open alone
        </span>
      </button>
      <div className="offers">
        <button type="button" className="card" onClick={SOURCE_COMMANDS.openFolder.run}>
          <Images size={22} />
          <strong>Folder</strong>
          <span>Numbered images, as CholecT50 is shipped, or the files of one operation.</span>
        </button>
        <button type="button" className="card" onClick={SOURCE_COMMANDS.live.run}>
          <Video size={22} />
          <strong>Live source</strong>
          <span>A capture card or camera, analysed as it comes and recorded with your labels.</span>
        </button>
        <button type="button" className="card" onClick={() => openSample()}>
          <Film size={22} />
          <strong>Real sample</strong>
          <span>
            32 seconds of a cholecystectomy from Cholec80.{' '}
            {sampleIsLocal ? 'Already on this machine.' : 'Downloads 3.7 MB from GitHub.'}
          </span>
        </button>
        <button type="button" className="card" onClick={() => openPractice()}>
          <PenTool size={22} />
          <strong>Practice case (drawn)</strong>
          <span>A computer-drawn minute with all seven tools and exact labels. Works offline.</span>
        </button>
      </div>
      <Library />
      <p className="quiet small">
        For review, research and teaching; not a medical device.{' '}
        {isReturning && (
          <button type="button" className="link" onClick={startTour}>
            Take the tour
          </button>
        )}{' '}
        <a href="third-party.txt" target="_blank" rel="noopener">
          Licences and credit
        </a>
        <OfflineStatus />
        <br />
        Sample: Twinanda et al. 2016, cut by Hewavitharana et al. 2024, CC BY-NC-SA 4.0.
      </p>
    </main>
  );
}
