const MINUTE_MS = 60_000;

let minute = { from: Number.NaN, text: '' };

/** As `Date`'s `toISOString`, which is slow. Nearly all the times in an answer or a commit fall in one minute. */
export function isoTime(ms: number): string;
export function isoTime(ms: number | undefined): string | undefined;
export function isoTime(ms: number | undefined): string | undefined {
  if (ms === undefined) return undefined;
  const within = Math.trunc(ms) - minute.from;
  if (within >= 0 && within < MINUTE_MS) {
    const digits = String(100_000 + within);
    return `${minute.text}${digits.slice(1, 3)}.${digits.slice(3)}Z`;
  }
  const date = new Date(ms);
  const text = date.toISOString();
  minute = { from: date.setUTCSeconds(0, 0), text: text.slice(0, -'00.000Z'.length) };
  return text;
}
