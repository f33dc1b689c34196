/** "12:41", or "1:02:41" from an hour on. */
export function clockTime(seconds: number, decimals = 0): string {
  const scale = 10 ** decimals;
  const total = Math.floor(seconds * scale + 1e-6) / scale;
  const [hours, minutes] = [Math.floor(total / 3600), Math.floor(total / 60) % 60];
  const rest = (total % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, '0');
  return hours ? `${hours}:${String(minutes).padStart(2, '0')}:${rest}` : `${minutes}:${rest}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

/** "45 s", or "12 min" from a minute and a half on. */
export function roughDuration(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
