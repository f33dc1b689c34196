import { proxy } from 'comlink';
import { create } from 'zustand';
import { frameCount, type Interval, union } from '../case/intervals';
import type { Progress } from '../storage/backup';
import { saveIndex } from '../storage/cases';
import type { RecordingEvents } from '../video/recording';
import { useApp } from './store';
import { analyser } from './workers';

interface RecordingNews {
  /** The open case's stretches without pictures, as far as they have been met. */
  damaged: Interval[];
  /** While a long recording's frames are counted, a picture from where the count has got to. */
  preview?: Blob;
}

export const useRecordingNews = create<RecordingNews>(() => ({ damaged: [] }));

// The player can meet damage before its case is on screen.
let early: Parameters<RecordingEvents['damaged']>[] = [];

function damaged(span: Interval, indexId?: string): void {
  const { current } = useApp.getState();
  if (!current || current.index?.id !== indexId) return void early.push([span, indexId]);
  const known = useRecordingNews.getState().damaged;
  const all = union([...known, span]);
  if (frameCount(all) === frameCount(known)) return;
  useRecordingNews.setState({ damaged: all });
  if (!current.index) return;
  // In place, since opening may yet save this index too.
  current.index.damaged = all;
  saveIndex(current.id, current.index).catch(() => {});
}

/** For the player to tell of a recording as it opens, and afterwards. */
export function recordingEvents({ signal, progressed }: Progress): RecordingEvents {
  early = [];
  const previewed = (preview: Blob): void => {
    if (!signal.aborted && useApp.getState().job) useRecordingNews.setState({ preview });
  };
  return proxy({ progressed, previewed, damaged });
}

useApp.subscribe(({ current, job }, before) => {
  if (job?.cancel !== before.job?.cancel) useRecordingNews.setState({ preview: undefined });
  if (current?.visit === before.current?.visit) return;
  useRecordingNews.setState({ damaged: current?.index?.damaged ?? [] });
  if (current) for (const news of early.splice(0)) damaged(...news);
});

void analyser.tellOfDamage(proxy(damaged));
