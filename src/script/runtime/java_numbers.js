// Java's boxed numbers, Boolean and BigDecimal.

const { JavaObject, exception, javaString, publishClass, publishStatics } = require('java_object');

const LARGEST_LONG = 2n ** 63n - 1n;

/** A number where one holds it exactly, and else the BigInt. */
const narrowed = (big) => (Number.isSafeInteger(Number(big)) ? Number(big) : big);

/** Java's cast of a double to a long. */
function toLong(number) {
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return Math.trunc(number) + 0;
  if (Number.isNaN(number)) return 0;
  if (Math.abs(number) < 2 ** 63) return BigInt(number);
  return number > 0 ? LARGEST_LONG : -LARGEST_LONG - 1n;
}

const notANumber = (text) => exception('NumberFormatException', `For input string: "${text}"`);

function parseWhole(value, radix = 10, bits = 64) {
  const text = `${value}`;
  if (radix === 10 && /^[+-]?\d{1,9}$/.test(text)) return Number(text) + 0;
  const digits = [...text.replace(/^[+-]/, '')].map((digit) => parseInt(digit, radix));
  if (digits.length === 0 || digits.length > 200 || digits.includes(NaN)) throw notANumber(text);
  const size = digits.reduce((sum, digit) => sum * BigInt(radix) + BigInt(digit), 0n);
  const whole = text[0] === '-' ? -size : size;
  if (BigInt.asIntN(bits, whole) !== whole) throw notANumber(text);
  return narrowed(whole);
}

function parseDouble(value) {
  const parts = /^\s*([+-]?(?:NaN|Infinity|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?))[dDfF]?\s*$/.exec(
    value,
  );
  if (!parts) throw notANumber(value);
  return Number(parts[1]);
}

/** Java's Double.toString. */
function doubleText(number) {
  if (!Number.isFinite(number)) return `${number}`;
  const size = Math.abs(number);
  const withPoint = (digits) => (digits.includes('.') ? digits : `${digits}.0`);
  if (size === 0) return Object.is(number, -0) ? '-0.0' : '0.0';
  if (size >= 1e-3 && size < 1e7) return withPoint(`${number}`);
  const [digits, exponent] = number.toExponential().split('e');
  return `${withPoint(digits)}E${Number(exponent)}`;
}

/** A Long past 2 ** 53 holds a BigInt, which a double would round. */
function exactValue(number) {
  if (typeof number === 'bigint') return number;
  return typeof number?.$value === 'bigint' ? number.$value : Number(number);
}

class JavaNumber extends JavaObject {
  $text() {
    return `${this.$value}`;
  }
  doubleValue() {
    return Number(this.$value);
  }
  floatValue() {
    return Math.fround(this.doubleValue());
  }
  longValue() {
    return Number(toLong(this.doubleValue()));
  }
  intValue() {
    return this.longValue() | 0;
  }
  equals(other) {
    return other !== null && this.compareTo(other) === 0;
  }
  compareTo(other) {
    const mine = typeof this.$value === 'bigint' ? this.$value : this.doubleValue();
    const theirs = exactValue(other);
    if (mine < theirs) return -1;
    if (mine > theirs) return 1;
    return mine >= theirs ? 0 : NaN;
  }
}
publishClass('java.lang.Number', JavaNumber);

const isNumber = (value) => typeof value === 'number' || value instanceof Number;

function wholeClass(name, bits, parserName) {
  class Whole extends JavaNumber {
    constructor(value, radix) {
      super();
      return intern(isNumber(value) ? toLong(Number(value)) : parseWhole(value, radix, bits));
    }
  }
  const intern = host.interning(Whole.prototype);
  const unsigned = (radix) => (value) =>
    javaString(BigInt.asUintN(bits, BigInt(toLong(Number(value)))).toString(radix));
  publishClass(name, Whole, {
    MAX_VALUE: 2 ** (bits - 1) - 1,
    MIN_VALUE: -(2 ** (bits - 1)),
    valueOf: (value, radix) => new Whole(value, radix),
    toString: (value, radix) => javaString(toLong(Number(value)).toString(radix)),
    toHexString: unsigned(16),
    toBinaryString: unsigned(2),
    [parserName]: (text, radix) => Number(parseWhole(text, radix, bits)),
  });
  return intern;
}
wholeClass('java.lang.Integer', 32, 'parseInt');
const javaLong = wholeClass('java.lang.Long', 64, 'parseLong');

class Double extends JavaNumber {
  constructor(value) {
    super();
    return javaDouble(parseDouble(value));
  }
  $text() {
    return doubleText(this.$value);
  }
  isNaN() {
    return Number.isNaN(this.$value);
  }
}
const javaDouble = host.interning(Double.prototype);
publishClass('java.lang.Double', Double, {
  NaN,
  MAX_VALUE: Number.MAX_VALUE,
  valueOf: (value) => new Double(value),
  toString: (value) => javaString(doubleText(Number(value))),
  isNaN: (value) => Number.isNaN(Number(value)),
  parseDouble,
});
publishStatics('java.lang.Float', { parseFloat: (text) => Math.fround(parseDouble(text)) });

const parseBoolean = (text) => `${text}`.toLowerCase() === 'true';
class JavaBoolean extends JavaObject {
  constructor(value) {
    super();
    return javaBoolean(parseBoolean(value));
  }
  $text() {
    return `${this.$value}`;
  }
  // So that `flag == true` holds, as in Rhino.
  [Symbol.toPrimitive](hint) {
    return hint === 'string' ? this.$text() : this.$value;
  }
  booleanValue() {
    return this.$value;
  }
  equals(other) {
    return this.$text() === `${other}`;
  }
}
const javaBoolean = host.interning(JavaBoolean.prototype);
publishClass('java.lang.Boolean', JavaBoolean, {
  TRUE: javaBoolean(true),
  FALSE: javaBoolean(false),
  valueOf: (value) => new JavaBoolean(value),
  parseBoolean,
});

const ROUNDING = {
  UP: 0,
  DOWN: 1,
  CEILING: 2,
  FLOOR: 3,
  HALF_UP: 4,
  HALF_DOWN: 5,
  HALF_EVEN: 6,
  UNNECESSARY: 7,
};
publishStatics('java.math.RoundingMode', ROUNDING);

const magnitude = (big) => (big < 0n ? -big : big);
const tenTo = (power) => 10n ** BigInt(power);

function roundedQuotient(dividend, divisor, mode) {
  if (divisor === 0n) throw exception('ArithmeticException', 'Division by zero');
  const quotient = dividend / divisor;
  const rest = magnitude(dividend % divisor);
  if (rest === 0n) return quotient;
  const negative = dividend < 0n !== divisor < 0n;
  const pastHalf = 2n * rest - magnitude(divisor);
  const odd = quotient % 2n !== 0n;
  const awayByMode = [
    true,
    false,
    !negative,
    negative,
    pastHalf >= 0n,
    pastHalf > 0n,
    pastHalf > 0n || (pastHalf === 0n && odd),
  ];
  if (mode >= awayByMode.length) throw exception('ArithmeticException', 'Rounding necessary');
  if (!awayByMode[mode]) return quotient;
  return negative ? quotient - 1n : quotient + 1n;
}

/** Every digit of a double's binary value, as [digits, scale]. */
function exactParts(number) {
  if (!Number.isFinite(number)) throw notANumber(number);
  let scale = 0;
  for (; !Number.isInteger(number); number *= 2) scale++;
  return [BigInt(number) * 5n ** BigInt(scale), scale];
}

function textParts(text) {
  const parts = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:[eE]([+-]?\d{1,5}))?$/.exec(text);
  if (!parts) throw notANumber(text);
  const [, sign, whole, fraction, exponent = 0] = parts;
  return [BigInt(sign + whole + fraction), fraction.length - exponent];
}

class BigDecimal extends JavaNumber {
  constructor(value, scale) {
    super();
    if (typeof value === 'bigint') [this.$digits, this.$scale] = [value, scale ?? 0];
    else
      [this.$digits, this.$scale] = isNumber(value) ? exactParts(Number(value)) : textParts(value);
  }
  $text() {
    if (this.$scale <= 0) return `${this.$at(0)}`;
    const digits = `${magnitude(this.$digits)}`.padStart(this.$scale + 1, '0');
    const sign = this.$digits < 0n ? '-' : '';
    return `${sign}${digits.slice(0, -this.$scale)}.${digits.slice(-this.$scale)}`;
  }
  $at(scale, mode = ROUNDING.UNNECESSARY) {
    const more = scale - this.$scale;
    return more >= 0
      ? this.$digits * tenTo(more)
      : roundedQuotient(this.$digits, tenTo(-more), mode);
  }
  $long() {
    return narrowed(BigInt.asIntN(64, this.$at(0, ROUNDING.DOWN)));
  }

  doubleValue() {
    return Number(this.$text());
  }
  toPlainString() {
    return this.toString();
  }
  scale() {
    return this.$scale;
  }
  signum() {
    return Math.sign(Number(this.$digits));
  }
  equals(other) {
    return other instanceof BigDecimal && this.$text() === other.$text();
  }
  compareTo(other) {
    return this.subtract(other).signum();
  }
  negate() {
    return new BigDecimal(-this.$digits, this.$scale);
  }
  abs() {
    return new BigDecimal(magnitude(this.$digits), this.$scale);
  }
  setScale(scale, mode) {
    return new BigDecimal(this.$at(scale, mode), Number(scale));
  }
  subtract(other) {
    return this.add(other.negate());
  }
  multiply(other) {
    return new BigDecimal(this.$digits * other.$digits, this.$scale + other.$scale);
  }
  add(other) {
    const scale = Math.max(this.$scale, other.$scale);
    return new BigDecimal(this.$at(scale) + other.$at(scale), scale);
  }
  divide(other, ...rounding) {
    if (rounding.length === 0) {
      const wanted = this.$scale - other.$scale;
      const exact = this.divide(
        other,
        wanted + 4 * `${other.$digits}`.length,
        ROUNDING.UNNECESSARY,
      );
      return exact.$withoutZerosPast(wanted);
    }
    const [scale, mode] = rounding.length === 1 ? [this.$scale, rounding[0]] : rounding;
    const shift = scale - this.$scale + other.$scale;
    const dividend = this.$digits * tenTo(Math.max(shift, 0));
    return new BigDecimal(
      roundedQuotient(dividend, other.$digits * tenTo(Math.max(-shift, 0)), mode),
      scale,
    );
  }
  stripTrailingZeros() {
    return this.$withoutZerosPast(0);
  }
  $withoutZerosPast(least) {
    let [digits, scale] = [this.$digits, this.$scale];
    for (; scale > least && digits % 10n === 0n; scale--) digits /= 10n;
    return new BigDecimal(digits, scale);
  }
}
publishClass('java.math.BigDecimal', BigDecimal, {
  ...Object.fromEntries(Object.entries(ROUNDING).map(([name, mode]) => [`ROUND_${name}`, mode])),
  ZERO: new BigDecimal(0n),
  ONE: new BigDecimal(1n),
  TEN: new BigDecimal(10n),
  valueOf(value, scale) {
    const exact = exactValue(value);
    if (typeof exact === 'bigint') return new BigDecimal(exact, scale | 0);
    if (scale === undefined) return new BigDecimal(doubleText(exact));
    return new BigDecimal(BigInt(toLong(exact)), scale | 0);
  },
});

Object.assign(exports, {
  BigDecimal,
  JavaBoolean,
  JavaNumber,
  ROUNDING,
  doubleText,
  javaBoolean,
  javaDouble,
  javaLong,
  narrowed,
  parseDouble,
  parseWhole,
  toLong,
});
