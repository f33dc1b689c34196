import { type ConvertOptions, caseFromFiles } from '../formats/convert';
import { readLabelFile } from '../formats/read';
import { FORMATS, type FormatName } from '../formats/write';

/** What `trocar convert` prints for these files' contents. */
export async function convert(contents: BlobPart[], to: FormatName, options: ConvertOptions = {}): Promise<string> {
  const files = await Promise.all(contents.map((content) => readLabelFile(new Blob([content]), 'labels')));
  return FORMATS[to].write(caseFromFiles(files, options).sheet);
}
