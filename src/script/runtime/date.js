// JavaScript's Date in the project's zone. QuickJS knows only the process's, so each local method
// is made from its UTC twin.

const { define } = require('java_object');
const { JavaDate, localZone, printDate } = require('java_dates');

const { prototype } = Date;
const { getTime, setTime } = prototype;
const parseStandard = Date.parse;

const clockOf = (date) => localZone.$clock(getTime.call(date));

function parse(value) {
  if (value instanceof JavaDate) return value.getTime();
  const text = `${value}`.trim();
  if (/^\d{4}-\d\d(-\d\d)?$/.test(text)) return parseStandard(text);
  // The form of Java's Date, whose zone may have any name.
  const asInJava = host.parseDate(
    text,
    'EEE MMM dd HH:mm:ss zzz yyyy',
    'en_US',
    localZone.$index,
    false,
  );
  if (asInJava !== null) return asInJava;
  const namesZone = /\b(GMT|UTC?|[ECMP][SD]T)\b|\dZ$|:\d\d(\.\d+)?\s*[+-]\d\d/i.test(text);
  if (namesZone) return parseStandard(text);
  return localZone.$instant(parseStandard(/\dT\d/.test(text) ? `${text}Z` : `${text} GMT`));
}

function instantOf(parts) {
  if (parts.length === 0) return Date.now();
  if (parts.length > 1) return localZone.$instant(Date.UTC(...parts));
  const isText = typeof parts[0] === 'string' || parts[0] instanceof String || parts[0]?.$text;
  return isText && !parts[0].doubleValue ? parse(parts[0]) : Number(parts[0]);
}

function LocalDate(...parts) {
  return new.target ? Reflect.construct(Date, [instantOf(parts)], new.target) : `${new Date()}`;
}
LocalDate.prototype = prototype;
define(LocalDate, { name: 'Date', now: Date.now, UTC: Date.UTC, parse });

for (const part of ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds']) {
  const get = prototype[`getUTC${part}`];
  const set = prototype[`setUTC${part}`];
  define(prototype, {
    [`get${part}`]() {
      return get.call(clockOf(this));
    },
    [`set${part}`](...values) {
      return setTime.call(this, localZone.$instant(set.apply(clockOf(this), values)));
    },
  });
}

const printing = (maskOf, locale) =>
  function print() {
    const millis = getTime.call(this);
    return Number.isNaN(millis) ? 'Invalid Date' : printDate(millis, maskOf(millis), locale);
  };

function timeMask(millis) {
  // Rhino writes GMT-0000.
  const offset = host.kettle && localZone.getOffset(millis) === 0 ? '-0000' : 'Z';
  return `HH:mm:ss 'GMT'${offset} (zzz)`;
}

const inLongStyle = (withDate, withTime) =>
  printing(() => {
    const { LONG, styleMask } = require('java_formats');
    return styleMask(withDate ? LONG : null, withTime ? LONG : null, host.locale);
  });

define(prototype, {
  constructor: LocalDate,
  getDay() {
    return clockOf(this).getUTCDay();
  },
  getYear() {
    return this.getFullYear() - 1900;
  },
  setYear(year) {
    return this.setFullYear(year >= 0 && year < 100 ? Number(year) + 1900 : year);
  },
  getTimezoneOffset() {
    return (getTime.call(this) - clockOf(this)) / 60000;
  },
  toString: printing((millis) => `EEE MMM dd yyyy ${timeMask(millis)}`, 'en_US'),
  toDateString: printing(() => 'EEE MMM dd yyyy', 'en_US'),
  toTimeString: printing(timeMask, 'en_US'),
  toLocaleString: inLongStyle(true, true),
  toLocaleDateString: inLongStyle(true, false),
  toLocaleTimeString: inLongStyle(false, true),
});

Object.assign(exports, { LocalDate, parse });
