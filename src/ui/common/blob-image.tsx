import { type ReactElement, useCallback } from 'react';

export function BlobImage({ image }: { image: Blob }): ReactElement {
  const ref = useCallback(
    (element: HTMLImageElement) => {
      element.src = URL.createObjectURL(image);
      return () => URL.revokeObjectURL(element.src);
    },
    [image],
  );
  return <img ref={ref} alt="" loading="lazy" />;
}
