// This file reads and writes RFC 3339 times as Go does. It is written by hand because Date drops nanoseconds, and
// because every resource has several times, so their parsing must be fast.

export const NANOS_PER_SECOND = 1_000_000_000n;

const shape =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,30})?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;
const FRACTION_START = 20;
const SHORT_MONTHS = [4, 6, 9, 11];
const ZERO = '0'.charCodeAt(0);
/** This many days pass from 1 March of the year 0 to 1 January 1970. */
const DAYS_TO_EPOCH = 719_468;

function digits(text: string, start: number, end: number): number {
  let value = 0;
  for (let index = start; index < end; index++) value = value * 10 + text.charCodeAt(index) - ZERO;
  return value;
}

function isTime(text: string): boolean {
  if (!shape.test(text)) return false;
  const day = digits(text, 8, 10);
  if (day <= 28) return true;
  const month = digits(text, 5, 7);
  if (month !== 2) return day <= 30 || !SHORT_MONTHS.includes(month);
  const year = digits(text, 0, 4);
  return day === 29 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

function zoneStart(text: string): number {
  return text.length - (text[text.length - 1] === 'Z' ? 1 : 6);
}

/** Years are counted from March here, so that the leap day comes last, and every five months have 153 days. */
function daysSinceEpoch(year: number, month: number, day: number): number {
  const years = month < 3 ? year - 1 : year;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  const daysOfMonths = Math.floor((153 * ((month + 9) % 12) + 2) / 5);
  return years * 365 + leapDays + daysOfMonths + day - 1 - DAYS_TO_EPOCH;
}

/** Returns nanoseconds since 1970, or undefined when the text is not a time. */
export function parseTime(text: string): bigint | undefined {
  if (!isTime(text)) return undefined;
  const zone = zoneStart(text);
  const midnight = daysSinceEpoch(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10)) * 86_400;
  let seconds = midnight + digits(text, 11, 13) * 3600 + digits(text, 14, 16) * 60 + digits(text, 17, 19);
  if (text[zone] !== 'Z') {
    const offset = digits(text, zone + 1, zone + 3) * 3600 + digits(text, zone + 4, zone + 6) * 60;
    seconds += text[zone] === '-' ? offset : -offset;
  }
  let nanos = 0;
  for (let index = FRACTION_START; index < FRACTION_START + 9; index++) {
    nanos = nanos * 10 + (index < zone ? text.charCodeAt(index) - ZERO : 0);
  }
  return BigInt(seconds) * NANOS_PER_SECOND + BigInt(nanos);
}

/** Rewrites a time as Go would: no trailing zeros, and Z for a zero offset. Returns undefined when it is not a time. */
export function canonicalTime(text: string): string | undefined {
  if (!isTime(text)) return undefined;
  const zone = zoneStart(text);
  let end = Math.min(zone, FRACTION_START + 9);
  while (end > FRACTION_START && text.charCodeAt(end - 1) === ZERO) end--;
  if (end === FRACTION_START) end--;
  if (end === zone && text[zone] === 'Z') return text;
  return text.slice(0, end) + (text.endsWith('00:00') ? 'Z' : text.slice(zone));
}

/** Splits a time into whole seconds, rounded down, and the nanoseconds after them. */
export function splitTime(epochNanos: bigint): { seconds: bigint; nanos: number } {
  const nanos = ((epochNanos % NANOS_PER_SECOND) + NANOS_PER_SECOND) % NANOS_PER_SECOND;
  return { seconds: (epochNanos - nanos) / NANOS_PER_SECOND, nanos: Number(nanos) };
}

export function formatTime(epochNanos: bigint): string {
  const { seconds, nanos } = splitTime(epochNanos);
  const fraction = `.${String(nanos).padStart(9, '0')}`.replace(/\.?0*$/, '');
  return `${new Date(Number(seconds) * 1000).toISOString().slice(0, 19)}${fraction}Z`;
}

export function epochNanos(date: Date): bigint {
  return BigInt(date.getTime()) * 1_000_000n;
}
