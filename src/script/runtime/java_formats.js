// Java's DateFormat and DecimalFormat.

const { JavaObject, charOf, exception, javaString, publishClass } = require('java_object');
const { JavaDate, localZone, millisOf, parseDate, printDate } = require('java_dates');
const { BigDecimal, ROUNDING, javaDouble, javaLong } = require('java_numbers');

const [FULL, LONG, MEDIUM, SHORT] = [0, 1, 2, 3];

/** The mask of a date's style, a time's, or both. */
function styleMask(dateStyle, timeStyle, locale) {
  const { STYLES } = require('date_styles');
  const styles = STYLES[locale] ?? STYLES[`${locale}`.split('_')[0]];
  if (!styles) host.lacks(`Java's own date formats for the locale ${locale}`);
  return [styles[0][dateStyle], styles[1][timeStyle]].filter(Boolean).join(' ');
}
const defaultDateMask = () => styleMask(SHORT, SHORT, host.locale);

class SimpleDateFormat extends JavaObject {
  constructor(mask = defaultDateMask(), locale = host.locale) {
    super();
    this.$locale = `${locale}`;
    this.$zone = localZone;
    this.$lenient = true;
    this.$mask = `${mask}`;
  }
  applyPattern(mask) {
    this.$mask = `${mask}`;
  }
  toPattern() {
    return javaString(this.$mask);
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
  parse(text) {
    return new JavaDate(parseDate(text, this.$mask, this.$locale, this.$zone, this.$lenient));
  }
  format(date) {
    const isNumber = typeof date === 'number' || date instanceof Number || date?.doubleValue;
    const millis = isNumber ? Number(date) : millisOf(date);
    return javaString(printDate(millis, this.$mask, this.$locale, this.$zone));
  }
}

function styled(dateStyle, timeStyle, locale = host.locale) {
  return new SimpleDateFormat(styleMask(dateStyle, timeStyle, locale), locale);
}
publishClass('java.text.DateFormat', SimpleDateFormat, {
  FULL,
  LONG,
  MEDIUM,
  SHORT,
  DEFAULT: MEDIUM,
  getInstance: () => new SimpleDateFormat(),
  getDateInstance: (style = MEDIUM, locale) => styled(style, null, locale),
  getTimeInstance: (style = MEDIUM, locale) => styled(null, style, locale),
  getDateTimeInstance: (date = MEDIUM, time = MEDIUM, locale) => styled(date, time, locale),
});
publishClass('java.text.SimpleDateFormat', SimpleDateFormat);

const DEFAULT_NUMBER_MASK = '#,##0.###';

/** After the locale may come the decimal, grouping and currency signs. */
function parseNumber(text, mask, locale = host.locale, ...signs) {
  const number = host.parseNumber(text, mask, locale, ...signs);
  if (number !== null) return number;
  throw exception('ParseException', `"${text}" is not a number in the format ${mask}`);
}

class DecimalFormatSymbols extends JavaObject {
  constructor(locale = host.locale) {
    super();
    this.$settings = [`${locale}`, '', '', ''];
  }
  setDecimalSeparator(sign) {
    this.$settings[1] = charOf(sign);
  }
  setGroupingSeparator(sign) {
    this.$settings[2] = charOf(sign);
  }
  setCurrencySymbol(sign) {
    this.$settings[3] = `${sign}`;
  }
}
publishClass('java.text.DecimalFormatSymbols', DecimalFormatSymbols, {
  getInstance: (locale) => new DecimalFormatSymbols(locale),
});

class DecimalFormat extends JavaObject {
  constructor(mask = DEFAULT_NUMBER_MASK, symbols = new DecimalFormatSymbols()) {
    super();
    this.$rounding = ROUNDING.HALF_EVEN;
    this.applyPattern(mask);
    this.setDecimalFormatSymbols(symbols);
  }
  /** The fewest and the most digits after the point. */
  $fraction() {
    const [, zeros = '', rest = ''] = /\.(0*)(#*)/.exec(this.$mask) ?? [];
    return [zeros.length, zeros.length + rest.length];
  }
  $setFraction(fewest, most) {
    const fraction = most > 0 ? `.${'0'.repeat(fewest).padEnd(most, '#')}` : '';
    this.$mask = this.$mask.replace(/([#0,]+)(\.[#0]*)?/g, `$1${fraction}`);
  }

  applyPattern(mask) {
    this.$mask = `${mask}`;
  }
  setDecimalFormatSymbols(symbols) {
    this.$settings = [...symbols.$settings];
  }
  setRoundingMode(mode) {
    this.$rounding = mode;
  }
  setMinimumFractionDigits(count) {
    this.$setFraction(count, Math.max(count, this.$fraction()[1]));
  }
  setMaximumFractionDigits(count) {
    this.$setFraction(Math.min(count, this.$fraction()[0]), count);
  }
  setGroupingUsed(used) {
    if (!used) this.$mask = this.$mask.replace(/(?<=[#0]),(?=[#0])/g, '');
    else if (!this.$mask.includes(','))
      host.lacks('setGroupingUsed(true) for a mask without groups');
  }
  format(value) {
    let number = value instanceof BigDecimal ? value : Number(value);
    if (this.$rounding !== ROUNDING.HALF_EVEN) {
      const scale = this.$fraction()[1] + (this.$mask.includes('%') ? 2 : 0);
      // Java goes by the shortest digits of a double, and by all of them only to settle a half.
      const digits = this.$rounding < ROUNDING.HALF_UP ? `${number}` : number;
      number = new BigDecimal(digits).setScale(scale, this.$rounding);
    }
    const cell = typeof number === 'number' ? number : `${number}`;
    return javaString(host.printNumber(cell, this.$mask, ...this.$settings));
  }
  parse(text) {
    const number = parseNumber(text, this.$mask, ...this.$settings);
    return Number.isInteger(number) ? javaLong(number) : javaDouble(number);
  }
}
const numberFormat = (mask) => (locale) =>
  new DecimalFormat(mask, new DecimalFormatSymbols(locale));
publishClass('java.text.NumberFormat', DecimalFormat, {
  getInstance: numberFormat(DEFAULT_NUMBER_MASK),
  getNumberInstance: numberFormat(DEFAULT_NUMBER_MASK),
});
publishClass('java.text.DecimalFormat', DecimalFormat);

Object.assign(exports, { DEFAULT_NUMBER_MASK, LONG, defaultDateMask, parseNumber, styleMask });
