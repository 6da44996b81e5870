// Java's Locale, TimeZone and Date.

const { JavaObject, exception, javaString, publishClass } = require('java_object');

class Locale extends JavaObject {
  constructor(language, country = '') {
    super();
    this.$language = `${language}`.toLowerCase();
    this.$country = `${country}`.toUpperCase();
  }
  $text() {
    return this.$country ? `${this.$language}_${this.$country}` : this.$language;
  }
  getLanguage() {
    return javaString(this.$language);
  }
  getCountry() {
    return javaString(this.$country);
  }
}
const localeNamed = (name) => new Locale(...name.split('_'));
const NAMED_LOCALES = {
  ENGLISH: 'en',
  US: 'en_US',
  UK: 'en_GB',
  CANADA: 'en_CA',
  CANADA_FRENCH: 'fr_CA',
  FRENCH: 'fr',
  FRANCE: 'fr_FR',
  GERMAN: 'de',
  GERMANY: 'de_DE',
  ITALIAN: 'it',
  ITALY: 'it_IT',
  JAPANESE: 'ja',
  JAPAN: 'ja_JP',
  CHINESE: 'zh',
  CHINA: 'zh_CN',
  SIMPLIFIED_CHINESE: 'zh_CN',
  ROOT: 'en',
};
publishClass('java.util.Locale', Locale, {
  ...Object.fromEntries(
    Object.entries(NAMED_LOCALES).map(([key, name]) => [key, localeNamed(name)]),
  ),
  getDefault: () => localeNamed(host.locale),
});

class TimeZone extends JavaObject {
  constructor(name) {
    super();
    this.$name = name;
    this.$index = host.openZone(name);
  }
  $text() {
    return this.$name;
  }
  /** A Date whose UTC parts are what this zone's clocks show, and the way back. */
  $clock(millis) {
    return new Date(millis + host.offsetAt(this.$index, millis));
  }
  $instant(local) {
    return local - host.offsetAtLocal(this.$index, local);
  }

  getID() {
    return javaString(this.$name);
  }
  getOffset(millis) {
    return host.offsetAt(this.$index, Number(millis));
  }
  getRawOffset() {
    return this.getOffset(Date.now()) - host.savingAt(this.$index, Date.now());
  }
  inDaylightTime(date) {
    return host.savingAt(this.$index, millisOf(date)) !== 0;
  }
}
const zones = new Map();

/** Java takes a name that it does not know for GMT. */
function zoneNamed(name) {
  if (!zones.has(name)) {
    try {
      zones.set(name, new TimeZone(name));
    } catch {
      return zoneNamed('GMT');
    }
  }
  return zones.get(name);
}
const localZone = new TimeZone(host.zone);
publishClass('java.util.TimeZone', TimeZone, {
  getTimeZone: (name) => zoneNamed(`${name}`),
  getDefault: () => localZone,
});

function printDate(millis, mask, locale = host.locale, zone = localZone) {
  return host.printDate(millis, mask, locale, zone.$index, true);
}

function parseDate(text, mask, locale = host.locale, zone = localZone, lenient = true) {
  const millis = host.parseDate(text, mask, locale, zone.$index, lenient);
  if (millis !== null) return millis;
  throw exception('ParseException', `"${text}" is not a date in the format ${mask}`);
}

const isDate = (value) => value instanceof JavaDate || value instanceof Date;

/** Of what Rhino would pass to Java as a Date. */
function millisOf(date) {
  if (date instanceof JavaDate || date instanceof Date) return date.getTime() || 0;
  throw new TypeError(
    `${typeof date === 'object' ? `"${date}"` : JSON.stringify(date)} is not a date`,
  );
}

class JavaDate extends JavaObject {
  constructor(first = Date.now(), month, day, hours = 0, minutes = 0, seconds = 0) {
    super();
    if (month !== undefined) {
      this.$millis = localZone.$instant(
        Date.UTC(Number(first) + 1900, month, day, hours, minutes, seconds),
      );
    } else if (typeof first !== 'string' && !(first instanceof String)) {
      this.$millis = Math.trunc(first);
    } else {
      this.$millis = require('date').parse(first);
      if (Number.isNaN(this.$millis)) throw exception('IllegalArgumentException', first);
    }
  }
  $text() {
    return printDate(this.$millis, 'EEE MMM dd HH:mm:ss zzz yyyy', 'en_US');
  }
  $clock() {
    return localZone.$clock(this.$millis);
  }
  $set(part, value) {
    this.$millis = localZone.$instant(this.$clock()[`setUTC${part}`](value));
  }

  getTime() {
    return this.$millis;
  }
  getYear() {
    return this.$clock().getUTCFullYear() - 1900;
  }
  getMonth() {
    return this.$clock().getUTCMonth();
  }
  getDate() {
    return this.$clock().getUTCDate();
  }
  getDay() {
    return this.$clock().getUTCDay();
  }
  getHours() {
    return this.$clock().getUTCHours();
  }
  getMinutes() {
    return this.$clock().getUTCMinutes();
  }
  getSeconds() {
    return this.$clock().getUTCSeconds();
  }
  getTimezoneOffset() {
    return 0 - localZone.getOffset(this.$millis) / 60000;
  }
  setTime(millis) {
    this.$millis = Math.trunc(millis);
  }
  setYear(year) {
    this.$set('FullYear', Number(year) + 1900);
  }
  setMonth(month) {
    this.$set('Month', month);
  }
  setDate(day) {
    this.$set('Date', day);
  }
  setHours(hours) {
    this.$set('Hours', hours);
  }
  setMinutes(minutes) {
    this.$set('Minutes', minutes);
  }
  setSeconds(seconds) {
    this.$set('Seconds', seconds);
  }
  compareTo(other) {
    return Math.sign(this.$millis - millisOf(other));
  }
  before(other) {
    return this.compareTo(other) < 0;
  }
  after(other) {
    return this.compareTo(other) > 0;
  }
  equals(other) {
    return other instanceof JavaDate && this.compareTo(other) === 0;
  }
  clone() {
    return Object.assign(Object.create(Object.getPrototypeOf(this)), this);
  }
  toGMTString() {
    return javaString(printDate(this.$millis, 'd MMM yyyy HH:mm:ss z', 'en_US', zoneNamed('GMT')));
  }
}
publishClass('java.util.Date', JavaDate);

class SqlDate extends JavaDate {
  $text() {
    return printDate(this.$millis, 'yyyy-MM-dd');
  }
}
publishClass('java.sql.Date', SqlDate, {
  valueOf: (text) => new SqlDate(parseDate(text, 'yyyy-MM-dd')),
});

class Timestamp extends JavaDate {
  /** The nanoseconds past the millisecond. */
  $rest = 0;

  constructor(first, month, day, hours, minutes, seconds, nanos) {
    super(first, month, day, hours, minutes, seconds);
    if (nanos !== undefined) this.setNanos(nanos);
  }
  $text() {
    const fraction = `${this.getNanos()}`.padStart(9, '0').replace(/0{1,8}$/, '');
    return `${printDate(this.$millis, 'yyyy-MM-dd HH:mm:ss')}.${fraction}`;
  }
  getNanos() {
    return new Date(this.$millis).getUTCMilliseconds() * 1e6 + this.$rest;
  }
  setNanos(nanos) {
    this.$millis = new Date(this.$millis).setUTCMilliseconds(nanos / 1e6);
    this.$rest = nanos % 1e6;
  }
}

/** As `new JavaDate` of whole milliseconds, in half the time. */
function javaDateAt(millis) {
  const date = Object.create(JavaDate.prototype);
  date.$millis = millis;
  return date;
}

function timestampOf(millis, nanos) {
  const timestamp = new Timestamp(millis);
  timestamp.setNanos(nanos);
  return timestamp;
}
publishClass('java.sql.Timestamp', Timestamp, {
  valueOf(text) {
    const [seconds, fraction = ''] = `${text}`.split('.');
    return timestampOf(parseDate(seconds, 'yyyy-MM-dd HH:mm:ss'), Number(fraction.padEnd(9, '0')));
  },
});

Object.assign(exports, {
  JavaDate,
  Locale,
  TimeZone,
  Timestamp,
  isDate,
  javaDateAt,
  localZone,
  millisOf,
  parseDate,
  printDate,
  timestampOf,
  zoneNamed,
  /** Kettle's own mask, for where a field's does not apply. */
  KETTLE_MASK: 'yyyy/MM/dd HH:mm:ss.SSS',
});
