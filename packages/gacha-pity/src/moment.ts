// Dates and times as logs and spreadsheets write them.

export const DAY = 86_400;

const MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";
const PLAIN = /^(\d{4})-(\d\d)-(\d\d)[ T](\d\d):(\d\d):(\d\d(?:\.\d+)?)Z?$/;
const CLOCK =
  /(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:([+-])(\d\d):?(\d\d)?)?/i;
/** Chinese, Japanese and Korean put the half of the day before the clock. */
const HALF = /(上午|午前|오전)|下午|午後|오후/;

/** Seconds since 1970, with the day read before the month and then after it. NaN if it cannot be. */
export type Moment = readonly [dayFirst: number, monthFirst: number];

const only = (moment: number): Moment => [moment, moment];

export function readMoment(cell: string): Moment {
  const plain = PLAIN.exec(cell);
  if (plain) {
    const seconds = 3600 * +plain[4] + 60 * +plain[5] + +plain[6];
    return only(DAY * daysTo(+plain[1], +plain[2], +plain[3]) + seconds);
  }
  const number = Number(cell.replace(",", "."));
  if (cell !== "" && Number.isFinite(number)) return only(secondsOf(number));

  const [
    clock = "",
    hour = "0",
    minute = "0",
    second = "0",
    half,
    sign,
    zoneHour = "0",
    zoneMinute = "0",
  ] = CLOCK.exec(cell) ?? [];
  const [word, morning] = HALF.exec(cell) ?? [];
  const isLate = half ? /p/i.test(half) : !morning;
  const hours = half || word ? (Number(hour) % 12) + (isLate ? 12 : 0) : Number(hour);
  const zone = (sign === "-" ? -1 : 1) * (60 * Number(zoneHour) + Number(zoneMinute));
  const seconds = 60 * (60 * hours + Number(minute) - zone) + Number(second);

  const date = cell.replace(clock, " ");
  const numbers = date.match(/\d+/g)?.map(Number) ?? [];
  const month = date
    .toLowerCase()
    .match(/[a-z]{3,}/g)
    ?.map((name) => MONTHS.indexOf(name.slice(0, 3)) / 3 + 1)
    .find((at) => Number.isInteger(at) && at > 0);
  const at = (year: number, month: number, day: number): number =>
    DAY * daysTo(year < 100 ? 2000 + year : year, month, day) + seconds;
  const [a, b, c] = numbers;
  if (month && numbers.length === 2) return only(a > 31 ? at(a, month, b) : at(b, month, a));
  if (numbers.length !== 3) return only(Number.NaN);
  return a > 31 ? only(at(a, b, c)) : [at(c, b, a), at(c, a, b)];
}

/** A bare number is a spreadsheet's count of days, Unix time in seconds or milliseconds, or just a tick. */
function secondsOf(number: number): number {
  if (number > 36_500 && number < 73_000) return Math.round((number - 25_569) * DAY);
  return number > 1e11 && number < 1e13 ? number / 1000 : number;
}

/** Days since 1970, with years counted from March so that a leap day comes last. */
function daysTo(year: number, month: number, day: number): number {
  if (month < 1 || month > 12 || day < 1 || day > 31) return Number.NaN;
  const years = month > 2 ? year : year - 1;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return 365 * years + leapDays + Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - 719_469;
}
