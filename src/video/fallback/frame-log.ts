/** What ffmpeg logs of one picture. */
export interface Logged {
  ticks: number;
  /** Of its packet in the file, or -1. */
  place: number;
  isKey: boolean;
  isInterlaced: boolean;
  /** Whether it, or one that it was predicted from, was patched up. */
  isDamaged: boolean;
  colorSpace: VideoColorSpaceInit;
}

const PICTURE = /^\[Parsed_showinfo.*? n: *\d+ pts: *(\S+) .*? pos: *(-?\d+) fmt:(\w+) .* i:(\w) iskey:(\d)/;
const COLOURS = /color_range:(\S+) color_space:(\S+) color_primaries:(\S+) color_trc:(\S+)/;
const PATCHED = /corrupt decoded frame/;
const UNDECODED = /Error while decoding stream/;
const UNFOUNDED = /Could not find ref with POC/;

// ffmpeg's names, and the browser's.
const SHARED = { bt709: 'bt709', smpte170m: 'smpte170m' };
const MATRICES: Record<string, string> = { ...SHARED, bt470bg: 'bt470bg', bt2020nc: 'bt2020-ncl' };
const PRIMARIES: Record<string, string> = { ...SHARED, bt470bg: 'bt470bg', bt2020: 'bt2020' };
const TRANSFERS: Record<string, string> = { ...SHARED, smpte2084: 'pq', 'arib-std-b67': 'hlg' };

/** Follows the log of a run whose last filter is `showinfo`. */
export class FrameLog {
  private readonly waiting: Logged[] = [];
  private isPatched = false;
  private isSuspect = false;

  /** A run that `startsAnywhere` meets half a packet before its key frame, and that is no damage. */
  constructor(private readonly startsAnywhere: boolean) {}

  /** Takes in more of the log, and gives the next picture's part of it. */
  next(lines: readonly string[]): Logged | undefined {
    for (const line of lines) this.read(line);
    return this.waiting.shift();
  }

  private read(line: string): void {
    // Pictures come out late, so a fault that is logged just before a key frame may lie after it.
    this.isPatched ||= PATCHED.test(line) || (!this.startsAnywhere && UNDECODED.test(line));
    this.isSuspect ||= UNDECODED.test(line) || UNFOUNDED.test(line);
    const [, ticks, place, format, fields, key] = PICTURE.exec(line) ?? [];
    if (format) {
      this.isSuspect = this.isPatched || (this.isSuspect && key !== '1');
      this.isPatched = false;
      this.waiting.push({
        ticks: Number(ticks),
        place: Number(place),
        isKey: key === '1',
        isInterlaced: fields !== 'P',
        isDamaged: this.isSuspect,
        colorSpace: { fullRange: format === 'yuvj420p' },
      });
    }
    const [, range, matrix = '', primaries = '', transfer = ''] = COLOURS.exec(line) ?? [];
    const latest = this.waiting.at(-1);
    if (!range || !latest) return;
    // Where the file does not say, this is how ffmpeg and the browser show it.
    latest.colorSpace = {
      fullRange: latest.colorSpace.fullRange || range === 'pc',
      matrix: MATRICES[matrix] ?? 'smpte170m',
      primaries: PRIMARIES[primaries] ?? 'bt709',
      transfer: TRANSFERS[transfer] ?? 'bt709',
    } as VideoColorSpaceInit;
  }
}
