import type { ReactElement } from 'react';
import { useRecordingNews } from '../../state/recording-news';
import { BlobImage } from '../common/blob-image';
import './opening-preview.css';

export function OpeningPreview(): ReactElement | undefined {
  const preview = useRecordingNews((news) => news.preview);
  return (
    preview && (
      <figure className="notice opening-preview">
        <BlobImage image={preview} />
        <figcaption>Counting its frames. The next time, it opens at once.</figcaption>
      </figure>
    )
  );
}
