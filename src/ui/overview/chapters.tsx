import { TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { frameAt, timeOf } from '../../case/frame-table';
import { titleOf } from '../../case/vocabulary';
import { clockTime, roughDuration } from '../../case/wording';
import { basisOf, type Chapter, type Chronicle, chaptersOf, trackOf } from '../../review/chronicle';
import { keyMomentsOf, UNUSUAL_MEANS } from '../../review/moments';
import { playMoment } from '../../state/review/moments';
import { showsPhases } from '../../state/selectors';
import { type OpenCase, useApp, useLive } from '../../state/store';
import { BlobImage } from '../common/blob-image';
import { LabelName, tinted } from '../common/label-name';
import { BasisMark } from './basis';
import { useThumbnails } from './use-thumbnails';

/** A chapter's first seconds often still show the one before. */
const THUMBNAIL_SECONDS = 20;

const thumbnailTime = ({ start, end }: Chapter): number =>
  start + Math.min(THUMBNAIL_SECONDS, 2 ** Math.floor(Math.log2((end - start) / 2)));

interface Props {
  current: OpenCase;
  chronicle: Chronicle;
}

export function Chapters({ current, chronicle }: Props): ReactElement {
  const chapters = chaptersOf(chronicle);
  const frameOf = (chapter: Chapter): number => frameAt(current.table, thumbnailTime(chapter));
  const thumbnails = useThumbnails(current, chapters.map(frameOf));
  const now = useLive(({ view }) => chapters.findLastIndex(({ start }) => start <= timeOf(current.table, view.frame)));
  const willCome = useApp((state) => showsPhases(state) && state.sweeping);
  return (
    <section aria-label="Chapters">
      <h2>Chapters</h2>
      {chapters.map((chapter, index) => {
        const { label, start, end } = chapter;
        const thumbnail = thumbnails.get(frameOf(chapter));
        return (
          <button
            type="button"
            key={start}
            className="chapter"
            style={tinted(label.colour)}
            aria-current={index === now}
            onClick={() => playMoment(start)}
          >
            {current.source.kind !== 'none' && (
              <span className="thumbnail">{thumbnail && <BlobImage image={thumbnail} />}</span>
            )}
            <span className="words">
              <strong>{titleOf(label)}</strong>
              <span className="quiet small">
                {clockTime(start)} · {roughDuration(end - start)}{' '}
                <BasisMark basis={basisOf([trackOf(chronicle, label)], [chapter])} />
              </span>
            </span>
          </button>
        );
      })}
      {chapters.length === 0 && (
        <p className="quiet small">
          {willCome ? 'They appear as the case is analysed.' : 'This case has no phases yet. Label them in Annotate.'}
        </p>
      )}
    </section>
  );
}

export function KeyMoments({ chronicle }: Pick<Props, 'chronicle'>): ReactElement {
  const moments = keyMomentsOf(chronicle);
  return (
    <section aria-label="Key moments">
      <h2>Key moments</h2>
      {moments.map(({ time, title, basis, tool }) => (
        <button type="button" key={`${time} ${title}`} className="moment" onClick={() => playMoment(time)}>
          <span className="quiet">{clockTime(time)}</span>
          {tool ? (
            <LabelName label={{ name: title, colour: tool.colour }} />
          ) : (
            <span className="flagged">
              <TriangleAlert size={13} /> {title}
            </span>
          )}
          {tool && <BasisMark basis={basis} />}
        </button>
      ))}
      {moments.length === 0 && (
        <p className="quiet small">The first clipper, scissors and bag, and anything unusual, are listed here.</p>
      )}
      {chronicle.flags.length > 0 && <p className="quiet small">{UNUSUAL_MEANS}</p>}
    </section>
  );
}
