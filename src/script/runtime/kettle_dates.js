// Kettle's functions of dates.

const { kettleFunctions } = require('arguments');
const {
  JavaDate,
  isDate,
  localZone,
  millisOf,
  parseDate,
  printDate,
  zoneNamed,
} = require('java_dates');

const DAY = 86400000;

/** With Kettle's behaviour a Java date, and otherwise JavaScript's. */
const dateAt = (millis) => (host.kettle ? new JavaDate(millis) : new Date(millis));
const clockOf = (date) => localZone.$clock(millisOf(date));
const isWorkingDay = (date) => clockOf(date).getUTCDay() % 6 !== 0;

function calendarField(date, field) {
  const { FIELDS, calendarAt } = require('java_calendar');
  return calendarAt(date).get(FIELDS[field]);
}

function added(date, field, amount) {
  const { FIELDS, calendarAt } = require('java_calendar');
  const calendar = calendarAt(date);
  calendar.add(FIELDS[field], amount);
  return dateAt(calendar.getTimeInMillis());
}

function addDays(date, count) {
  const millis = millisOf(date);
  if (count === 0) return dateAt(millis);
  return dateAt(localZone.$instant(millis + localZone.getOffset(millis) + count * DAY));
}

function addWorkingDays(date, count) {
  let day = dateAt(millisOf(date));
  for (let done = 0; done < (count | 0); done += isWorkingDay(day) ? 1 : 0) day = addDays(day, 1);
  return day;
}

const UNITS = {
  y: 'YEAR',
  m: 'MONTH',
  w: 'WEEK_OF_YEAR',
  hh: 'HOUR',
  mi: 'MINUTE',
  ss: 'SECOND',
};

/** Kettle adds nothing of a unit that it does not know. */
function dateAdd(date, unit, amount) {
  const key = `${unit}`.toLowerCase();
  if (key === 'wd') return addWorkingDays(date, amount);
  if (key === 'd') return addDays(date, amount | 0);
  if (!(key in UNITS) && !host.kettle) throw new TypeError(`dateAdd knows no unit "${unit}"`);
  return added(date, UNITS[key] ?? 'DATE', key in UNITS ? amount : 0);
}

/** Counts from the end towards the start, and is never negative. */
function workingDaysBetween(start, end) {
  const step = end < start ? DAY : -DAY;
  let count = 0;
  for (let day = Number(end); (day - start) * step < 0; day += step) {
    if (new Date(day).getUTCDay() % 6 !== 0) count++;
  }
  return count;
}

/** By the clock on the wall, so a day with 23 hours is a day. */
function dateDiff(from, to, unit) {
  const [start, end] = [clockOf(from), clockOf(to)];
  const years = end.getUTCFullYear() - start.getUTCFullYear();
  const key = `${unit}`.toLowerCase();
  if (key === 'y') return years;
  if (key === 'm') return years * 12 + end.getUTCMonth() - start.getUTCMonth();
  if (key === 'wd') return workingDaysBetween(start, end);
  const length = { w: 7 * DAY, d: DAY, hh: 3600000, mi: 60000, ss: 1000 }[key];
  if (!length && !host.kettle) throw new TypeError(`dateDiff knows no unit "${unit}"`);
  return Math.trunc((end - start) / (length ?? DAY)) + 0;
}

function getDayNumber(date, within) {
  const fields = { m: 'DATE', w: 'DAY_OF_WEEK', wm: 'DAY_OF_WEEK_IN_MONTH' };
  return calendarField(date, fields[`${within}`.toLowerCase()] ?? 'DAY_OF_YEAR');
}

/** The level 0 drops the milliseconds, and each next one more, up to the month. */
function truncDate(date, level) {
  if (!(level >= 0 && level < 6)) throw new TypeError('truncDate takes a level from 0 to 5');
  const clock = clockOf(date);
  const parts = ['Milliseconds', 'Seconds', 'Minutes', 'Hours', 'Date', 'Month'];
  for (const part of parts.slice(0, Math.trunc(level) + 1))
    clock[`setUTC${part}`](part === 'Date' ? 1 : 0);
  return dateAt(localZone.$instant(Number(clock)));
}

/** `start` is the day on which the next year begins, such as "01.07.". */
function getFiscalDate(date, start) {
  const year = clockOf(date).getUTCFullYear();
  const days = (millisOf(date) - parseDate(`${start}${year}`, 'dd.MM.yyyy')) / DAY;
  return added(dateAt(localZone.$instant(Date.UTC(year + 1, 0, 1))), 'DATE', days);
}

const maskOf = (mask) => mask ?? require('java_formats').defaultDateMask();
const zoneOf = (name) => (name === undefined ? localZone : zoneNamed(`${name}`));

function localeOf(language) {
  if (!host.kettle || language === undefined) return language;
  if (`${language}`.length === 2) return language.toLowerCase();
  throw new TypeError(`the language "${language}" does not have two letters`);
}

function date2str(date, mask, language, zone) {
  return printDate(millisOf(date), maskOf(mask), localeOf(language), zoneOf(zone));
}

/** Kettle reads 32 January as 1 February. */
function str2date(text, mask, language, zone) {
  return dateAt(parseDate(text, maskOf(mask), localeOf(language), zoneOf(zone), host.kettle));
}

exports.dateAt = dateAt;
exports.functions = kettleFunctions([
  ['date2str', 1, 4, 4, null, date2str],
  ['str2date', 1, 4, 4, null, str2date],
  ['dateAdd', 3, 3, 3, null, dateAdd],
  ['dateDiff', 3, 3, 3, NaN, dateDiff],
  ['truncDate', 2, 2, 1, null, truncDate],
  ['year', 1, 1, 1, NaN, (date) => clockOf(date).getUTCFullYear()],
  ['quarter', 1, 1, 1, NaN, (date) => Math.floor(clockOf(date).getUTCMonth() / 3) + 1],
  ['month', 1, 1, 1, NaN, (date) => clockOf(date).getUTCMonth()],
  ['week', 1, 1, 1, NaN, (date) => calendarField(date, 'WEEK_OF_YEAR')],
  ['getDayNumber', 2, 2, 1, NaN, getDayNumber],
  ['getFiscalDate', 2, 2, 2, null, getFiscalDate],
  ['getNextWorkingDay', 1, 1, 1, null, (date) => addWorkingDays(date, 1)],
  ['isWorkingDay', 1, 1, 1, null, isWorkingDay],
  ['isDate', 1, 1, 1, null, isDate],
]);
