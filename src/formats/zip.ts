import { strToU8, Zip, ZipDeflate, ZipPassThrough } from 'fflate';

// The classic zip format's own limits.
const MAX_BYTES = 4_000_000_000;
const MAX_FILES = 65_535;

/** Gathers its output in blobs, which the browser can keep on disk. */
export class ZipWriter {
  private readonly parts: Blob[] = [];
  private bytes = 0;
  private files = 0;
  private readonly zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.bytes += chunk.length;
    this.parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  });

  addText(name: string, text: string): void {
    this.add(new ZipDeflate(name, { level: 1 }), strToU8(text));
  }

  /** For what is compressed already. */
  addBytes(name: string, bytes: Uint8Array): void {
    this.add(new ZipPassThrough(name), bytes);
  }

  finish(): Blob {
    this.zip.end();
    return new Blob(this.parts, { type: 'application/zip' });
  }

  private add(entry: ZipDeflate | ZipPassThrough, bytes: Uint8Array): void {
    if (this.bytes + bytes.length > MAX_BYTES || ++this.files > MAX_FILES)
      throw new Error('That is more than a zip file can hold: 4 GB, or 65,535 files.');
    this.zip.add(entry);
    entry.push(bytes, true);
  }
}
