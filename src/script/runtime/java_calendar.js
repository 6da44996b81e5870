// Java's Calendar, which here is Gregorian before 1582 as well.

const { JavaObject, exception, javaString, publishClass } = require('java_object');
const { JavaDate, Locale, TimeZone, localZone, millisOf, printDate } = require('java_dates');

const numbered = (first, names) =>
  Object.fromEntries(names.split(' ').map((name, i) => [name, first + i]));
const FIELDS = numbered(
  0,
  'ERA YEAR MONTH WEEK_OF_YEAR WEEK_OF_MONTH DATE DAY_OF_YEAR DAY_OF_WEEK DAY_OF_WEEK_IN_MONTH ' +
    'AM_PM HOUR HOUR_OF_DAY MINUTE SECOND MILLISECOND ZONE_OFFSET DST_OFFSET',
);
const {
  ERA,
  YEAR,
  MONTH,
  WEEK_OF_YEAR,
  WEEK_OF_MONTH,
  DATE,
  DAY_OF_YEAR,
  DAY_OF_WEEK,
  DAY_OF_WEEK_IN_MONTH,
  AM_PM,
  HOUR,
  HOUR_OF_DAY,
  MINUTE,
  SECOND,
  MILLISECOND,
  ZONE_OFFSET,
  DST_OFFSET,
} = FIELDS;

const DAY = 86400000;
/** The fields that a clock shows, in the order of Date.UTC. */
const SHOWN = [YEAR, MONTH, DATE, HOUR_OF_DAY, MINUTE, SECOND, MILLISECOND];
const MILLIS_IN = {
  [AM_PM]: DAY / 2,
  [HOUR]: 3600000,
  [HOUR_OF_DAY]: 3600000,
  [MINUTE]: 60000,
  [SECOND]: 1000,
  [MILLISECOND]: 1,
};
const DAYS_IN = {
  [WEEK_OF_YEAR]: 7,
  [WEEK_OF_MONTH]: 7,
  [DAY_OF_WEEK_IN_MONTH]: 7,
  [DATE]: 1,
  [DAY_OF_YEAR]: 1,
  [DAY_OF_WEEK]: 1,
};
const LARGEST = {
  [MONTH]: 11,
  [DAY_OF_WEEK]: 7,
  [AM_PM]: 1,
  [HOUR]: 11,
  [HOUR_OF_DAY]: 23,
  [MINUTE]: 59,
  [SECOND]: 59,
  [MILLISECOND]: 999,
};

const modulo = (value, divisor) => ((value % divisor) + divisor) % divisor;
/** Days since 1970. Unlike Date.UTC, it does not take the year 50 for 1950. */
const dayNumber = (year, month, day) => new Date(0).setUTCFullYear(year, month, day) / DAY;
const daysInMonth = (year, month) => dayNumber(year, month + 1, 1) - dayNumber(year, month, 1);
const lacksField = (action, field) =>
  host.lacks(`Calendar.${action} of ${Object.keys(FIELDS)[field]}`);

function partsOf(clock) {
  return [
    clock.getUTCFullYear(),
    clock.getUTCMonth(),
    clock.getUTCDate(),
    clock.getUTCHours(),
    clock.getUTCMinutes(),
    clock.getUTCSeconds(),
    clock.getUTCMilliseconds(),
  ];
}

class Calendar extends JavaObject {
  constructor(...given) {
    super();
    this.$zone = given.find((each) => each instanceof TimeZone) ?? localZone;
    this.$locale = `${given.find((each) => each instanceof Locale) ?? host.locale}`;
    this.$weeks = null;
    this.$lenient = true;
    this.$millis = Date.now();
    // What `set` has said since the time was last worked out. So 31 January can become 3 February
    // by way of the month.
    this.$parts = null;
    if (given.length >= 3) this.$parts = SHOWN.map((field, i) => Math.trunc(given[i] ?? 0));
  }

  $rules() {
    return (this.$weeks ??= host.weekRules(this.$locale));
  }
  $clock() {
    return this.$zone.$clock(this.getTimeInMillis());
  }
  $intoWeek(day) {
    return modulo(day + 5 - this.$rules()[0], 7);
  }
  /** Of a year or month that begins on this day. */
  $firstWeekStart(first) {
    const before = this.$intoWeek(first);
    return first - before + (7 - before < this.$rules()[1] ? 7 : 0);
  }
  $weekSince(first, day) {
    return Math.floor((day - this.$firstWeekStart(first)) / 7) + 1;
  }

  getTimeInMillis() {
    if (this.$parts) {
      const [year, month, day, ...time] = this.$parts;
      const local = dayNumber(year, month, day) * DAY + Date.UTC(1970, 0, 1, ...time);
      if (!this.$lenient && `${partsOf(new Date(local))}` !== `${this.$parts}`) {
        throw exception('IllegalArgumentException', 'there is no such date');
      }
      this.setTimeInMillis(this.$zone.$instant(local));
    }
    return this.$millis;
  }
  setTimeInMillis(millis) {
    this.$millis = Math.trunc(millis);
    this.$parts = null;
  }
  getTime() {
    return new JavaDate(this.getTimeInMillis());
  }
  setTime(date) {
    this.setTimeInMillis(millisOf(date));
  }
  getTimeZone() {
    return this.$zone;
  }
  setTimeZone(zone) {
    this.$zone = zone;
  }
  setLenient(lenient) {
    this.$lenient = Boolean(lenient);
  }
  getFirstDayOfWeek() {
    return this.$rules()[0];
  }
  setFirstDayOfWeek(day) {
    this.$weeks = [Number(day), this.$rules()[1]];
  }
  getMinimalDaysInFirstWeek() {
    return this.$rules()[1];
  }
  setMinimalDaysInFirstWeek(days) {
    this.$weeks = [this.$rules()[0], Number(days)];
  }

  getWeekYear() {
    const clock = this.$clock();
    const year = clock.getUTCFullYear();
    const startsBy = (each) => this.$firstWeekStart(dayNumber(each, 0, 1)) <= clock / DAY;
    return [year + 1, year, year - 1].find(startsBy);
  }

  get(field) {
    const clock = this.$clock();
    const day = Math.floor(clock / DAY);
    switch (Number(field)) {
      case ERA:
        return clock.getUTCFullYear() > 0 ? 1 : 0;
      case WEEK_OF_YEAR:
        return this.$weekSince(dayNumber(this.getWeekYear(), 0, 1), day);
      case WEEK_OF_MONTH:
        return this.$weekSince(day - clock.getUTCDate() + 1, day);
      case DAY_OF_YEAR:
        return day - dayNumber(clock.getUTCFullYear(), 0, 0);
      case DAY_OF_WEEK:
        return clock.getUTCDay() + 1;
      case DAY_OF_WEEK_IN_MONTH:
        return Math.ceil(clock.getUTCDate() / 7);
      case AM_PM:
        return Math.floor(clock.getUTCHours() / 12);
      case HOUR:
        return clock.getUTCHours() % 12;
      case ZONE_OFFSET:
        return clock - this.$millis - this.get(DST_OFFSET);
      case DST_OFFSET:
        return host.savingAt(this.$zone.$index, this.$millis);
      default:
        return partsOf(clock)[SHOWN.indexOf(Number(field))];
    }
  }

  set(...given) {
    const values = given.map(Math.trunc);
    this.$parts ??= partsOf(this.$clock());
    if (values.length > 2) return void Object.assign(this.$parts, values);
    const [field, value] = values;
    if (SHOWN.includes(field)) {
      this.$parts[SHOWN.indexOf(field)] = value;
    } else if (field === HOUR || field === AM_PM) {
      const hour = this.$parts[3];
      this.$parts[3] = field === HOUR ? hour - (hour % 12) + value : (hour % 12) + 12 * value;
    } else if (field === DAY_OF_YEAR) {
      this.$parts.splice(1, 2, 0, value);
    } else if (field === DAY_OF_WEEK) {
      const intoWeek = (weekday) => modulo(weekday - this.getFirstDayOfWeek(), 7);
      this.add(DATE, intoWeek(value) - intoWeek(this.get(field)));
    } else if (field === WEEK_OF_YEAR) {
      const start = this.$firstWeekStart(dayNumber(this.get(YEAR), 0, 1));
      const day = Math.floor(this.$clock() / DAY);
      this.add(DATE, start + 7 * (value - 1) + this.$intoWeek(day) - day);
    } else if (field === WEEK_OF_MONTH || (field === DAY_OF_WEEK_IN_MONTH && value > 0)) {
      this.add(field, value - this.get(field));
    } else {
      lacksField('set', field);
    }
  }

  clear(field) {
    if (field === undefined) this.$parts = [1970, 0, 1, 0, 0, 0, 0];
    // Either hour stands in for the other, so clearing one changes nothing.
    else if (field !== HOUR && field !== HOUR_OF_DAY && field !== AM_PM)
      this.set(field, this.getActualMinimum(field));
  }

  add(field, count) {
    const amount = count | 0;
    if (amount === 0) return;
    if (field in MILLIS_IN)
      return this.setTimeInMillis(this.getTimeInMillis() + amount * MILLIS_IN[field]);
    const parts = partsOf(this.$clock());
    if (field in DAYS_IN) {
      parts[2] += amount * DAYS_IN[field];
    } else if (field === YEAR || field === MONTH) {
      parts[SHOWN.indexOf(field)] += amount;
      parts[2] = Math.min(parts[2], daysInMonth(parts[0], parts[1]));
    } else {
      lacksField('add', field);
    }
    const local = dayNumber(...parts.slice(0, 3)) * DAY + Date.UTC(1970, 0, 1, ...parts.slice(3));
    this.setTimeInMillis(this.$zone.$instant(local));
  }

  getActualMinimum(field) {
    return field in DAYS_IN || field === YEAR ? 1 : 0;
  }
  getActualMaximum(field) {
    const [year, month] = partsOf(this.$clock());
    if (field === DATE) return daysInMonth(year, month);
    if (field === DAY_OF_YEAR) return dayNumber(year + 1, 0, 1) - dayNumber(year, 0, 1);
    if (field !== WEEK_OF_YEAR) return LARGEST[field] ?? lacksField('getActualMaximum', field);
    return this.$weekSince(
      dayNumber(year, 0, 1),
      this.$firstWeekStart(dayNumber(year + 1, 0, 1)) - 1,
    );
  }
  getDisplayName(field, style, locale) {
    const letter = { [MONTH]: 'M', [DAY_OF_WEEK]: 'E', [AM_PM]: 'a' }[field];
    if (!letter) return null;
    return javaString(
      printDate(this.getTimeInMillis(), letter.repeat(style + 2), locale, this.$zone),
    );
  }
  isLeapYear(year) {
    return daysInMonth(year, 1) === 29;
  }
  compareTo(other) {
    return Math.sign(this.getTimeInMillis() - other.getTimeInMillis());
  }
  before(other) {
    return other instanceof Calendar && this.compareTo(other) < 0;
  }
  after(other) {
    return other instanceof Calendar && this.compareTo(other) > 0;
  }
  equals(other) {
    return other instanceof Calendar && this.compareTo(other) === 0;
  }
  clone() {
    return Object.assign(new Calendar(), this, { $parts: this.$parts?.slice() });
  }
}

const STATICS = {
  ...FIELDS,
  ...numbered(
    0,
    'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER',
  ),
  ...numbered(1, 'SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY'),
  ...numbered(0, 'AM PM'),
  ...numbered(1, 'SHORT LONG'),
  DAY_OF_MONTH: DATE,
  getInstance: (...given) => new Calendar(...given),
};
publishClass('java.util.Calendar', Calendar, STATICS);
publishClass('java.util.GregorianCalendar', Calendar);

exports.FIELDS = FIELDS;
exports.calendarAt = (date) => {
  const calendar = new Calendar();
  calendar.setTime(date);
  return calendar;
};
