// Kettle 2's Value, which compatibility mode hands to scripts. Most methods change the
// Value and return it, and what they leave in a field's Value goes on in the row.

const {
  JavaObject,
  bufferOf,
  compareTexts,
  describeClass,
  isJava,
  javaString,
  substring,
} = require('java_object');
const { JavaDate, isDate, millisOf, parseDate, printDate } = require('java_dates');
const { BigDecimal, JavaBoolean, ROUNDING, narrowed } = require('java_numbers');
const { functions: textFunctions, trimmed } = require('kettle_text');
const { functions: dateFunctions } = require('kettle_dates');
const { CONVERSIONS, numberMask } = require('value_conversions');
const { TYPE_NUMBERS } = require('row_meta');

/** [type, cell] of what a script passes. */
function typed(value) {
  if (value instanceof Value) return [value.$type, value.$cell];
  if (value === null) return ['String', null];
  if (isDate(value)) return ['Date', millisOf(value)];
  if (value instanceof BigDecimal) return ['BigNumber', `${value}`];
  if (value instanceof Int8Array) return ['Binary', bufferOf(value)];
  if (typeof value === 'boolean' || value instanceof JavaBoolean)
    return ['Boolean', `${value}` === 'true'];
  if (typeof value === 'number') return ['Number', value];
  if (!isJava(value) || !value.doubleValue) return ['String', `${value}`];
  return [value.isNaN ? 'Number' : 'Integer', value.$value];
}

class Value extends JavaObject {
  constructor(field, cell) {
    super();
    const isTimestamp = field.type === 'Timestamp';
    this.$name = field.name;
    this.$type = isTimestamp ? 'Date' : field.type;
    this.$length = field.length;
    this.$precision = field.precision;
    this.$cell = isTimestamp && cell !== null ? cell[0] : cell;
    this.$nanos = isTimestamp ? cell : null;
    if (cell === '' && host.emptyIsNull) this.$cell = null;
  }

  $as(type) {
    if (this.$cell === null || type === this.$type) return this.$cell;
    if (type === 'Timestamp') {
      const millis = this.$as('Date');
      if (millis === null || millis === this.$nanos?.[0])
        return millis === null ? null : this.$nanos;
      return [millis, new Date(millis).getUTCMilliseconds() * 1e6];
    }
    return (CONVERSIONS[type][this.$type] ?? CONVERSIONS[type].other)(this.$cell);
  }
  /** For a result of the script. There Kettle prints a Value padded, and a NULL is a zero. */
  $cellOf(type) {
    if (type === 'String') return this.$text();
    return this.$as(type) ?? (type === 'Integer' || type === 'Number' ? 0 : null);
  }
  $become(type, cell) {
    if (type !== this.$type) Object.assign(this, { $type: type, $length: -1, $precision: -1 });
    this.$cell = cell;
    return this;
  }
  /** Leaves a NULL as one of the new type. */
  $change(from, to, change) {
    return this.$become(to, this.$cell === null ? null : change(this.$as(from)));
  }
  $changeText(change) {
    return this.$change('String', 'String', change);
  }
  $changeNumber(change) {
    return this.isNull() ? this : this.$change('Number', 'Number', change);
  }
  $changeDate(change) {
    return this.$change('Date', 'Date', (millis) => change(new JavaDate(millis)).getTime());
  }
  $arithmetic(other, decimalMethod, operate) {
    const operand = valueOf(other);
    if (this.$type === 'BigNumber') {
      return this.setValue(
        this.getBigNumber()[decimalMethod](operand.getBigNumber(), ROUNDING.HALF_UP),
      );
    }
    if (this.$type !== 'Integer')
      return this.$become('Number', operate(this.getNumber(), operand.getNumber()));
    const whole = (value) => BigInt(value.$as('Integer') ?? 0);
    return this.$become(
      'Integer',
      narrowed(BigInt.asIntN(64, operate(whole(this), whole(operand)))),
    );
  }

  $text(pad = true) {
    const isNumber = this.$type === 'Integer' || this.$type === 'Number';
    const width = pad && (isNumber || this.$type === 'String') ? Math.min(this.$length, 16384) : 0;
    if (this.$cell === null) return ''.padEnd(width);
    if (this.$type === 'String')
      return width > 0 ? this.$cell.padEnd(width).slice(0, width) : this.$cell;
    if (this.$type === 'Boolean') return `${this.$cell}`;
    if (!isNumber || !pad) return this.$as('String');
    return host.printNumber(
      this.$type === 'Integer' ? `${this.$cell}` : this.$cell,
      numberMask(this),
      host.locale,
    );
  }
  toString(pad = true) {
    return javaString(this.$text(pad));
  }

  getName() {
    return javaString(this.$name);
  }
  setName(name) {
    this.$name = `${name}`;
  }
  getType() {
    return TYPE_NUMBERS[this.$type];
  }
  getTypeDesc() {
    return javaString(this.$type);
  }
  setType(number) {
    const type = Object.keys(TYPE_NUMBERS).find((name) => TYPE_NUMBERS[name] === number);
    this.$become(type, this.$as(type));
  }
  getLength() {
    return this.$length;
  }
  getPrecision() {
    return this.$precision;
  }
  setLength(length, precision = this.$precision) {
    Object.assign(this, { $length: length, $precision: precision });
  }
  setPrecision(precision) {
    this.$precision = precision;
  }
  isNull() {
    return this.$cell === null;
  }
  setNull(isNull = true) {
    if (isNull) this.$cell = null;
  }
  isNumeric() {
    return this.isInteger() || this.isNumber() || this.isBigNumber();
  }

  getString() {
    return javaString(this.$as('String'));
  }
  getStringLength() {
    return this.$as('String')?.length ?? 0;
  }
  getNumber() {
    return this.$as('Number') ?? 0;
  }
  getInteger() {
    return Number(this.$as('Integer') ?? 0);
  }
  getBoolean() {
    return this.$as('Boolean') ?? false;
  }
  getBigNumber() {
    return this.isNull() ? null : new BigDecimal(this.$as('BigNumber'));
  }
  getBytes() {
    return this.isNull() ? null : new Int8Array(this.$as('Binary'));
  }
  getDate() {
    return this.$as('Date') === null ? null : new JavaDate(this.$as('Date'));
  }
  setValue(value) {
    return this.$become(...typed(value));
  }
  clone() {
    return Object.assign(Object.create(Value.prototype), this);
  }
  Clone() {
    return this.clone();
  }

  compare(other, ignoringCase = true) {
    const operand = valueOf(other);
    const isNothing = (value) => value.$cell === null || value.$cell === '';
    if (isNothing(this) || isNothing(operand)) return isNothing(operand) - isNothing(this);
    if (!this.isString()) return Math.sign(this.getNumber() - operand.getNumber());
    const [left, right] = [this, operand].map((value) =>
      value.$as('String').replace(/[ \t\r\n]+$/, ''),
    );
    return ignoringCase
      ? compareTexts(left.toLowerCase(), right.toLowerCase())
      : compareTexts(left, right);
  }
  equals(other) {
    return this.compare(other) === 0;
  }
  isEqualTo(other) {
    return this.equals(other);
  }
  nvl(other) {
    return this.isNull() ? this.setValue(other) : this;
  }

  trim() {
    return this.$changeText(trimmed);
  }
  ltrim() {
    return this.$changeText((text) => text.replace(/^[ \t\r\n]+/, ''));
  }
  rtrim() {
    return this.$changeText((text) => text.replace(/[ \t\r\n]+$/, ''));
  }
  upper() {
    return this.$changeText((text) => text.toUpperCase());
  }
  lower() {
    return this.$changeText((text) => text.toLowerCase());
  }
  initcap() {
    return this.$changeText(textFunctions.initCap);
  }
  length() {
    return this.$become('Number', this.getStringLength());
  }
  startsWith(start) {
    return this.$change('String', 'Boolean', (text) => text.startsWith(textOf(start)));
  }
  leftstr(count) {
    return this.$changeText((text) => text.slice(0, numberOf(count)));
  }
  rightstr(count) {
    return this.$changeText((text) => text.slice(Math.max(text.length - numberOf(count), 0)));
  }
  replace(part, by) {
    // As in Kettle, a NULL on either side wipes the whole text.
    if (textOf(part) === null || textOf(by) === null) return this.$become(this.$type, null);
    return this.$changeText((text) => text.replaceAll(textOf(part), () => textOf(by)));
  }
  substr(from, to = -1) {
    const [start, end] = [numberOf(from), numberOf(to)];
    return this.$changeText((text) =>
      start < 0 ? text : substring(text, start, end < 0 ? undefined : end),
    );
  }
  lpad(length, filler = ' ') {
    this.$changeText((text) =>
      textFunctions.lpad(text, textOf(filler), numberOf(length)).slice(-numberOf(length)),
    );
    this.setLength(numberOf(length));
    return this;
  }
  rpad(length, filler = ' ') {
    this.$changeText((text) =>
      text.padEnd(numberOf(length), textOf(filler)).slice(0, numberOf(length) || undefined),
    );
    this.setLength(numberOf(length));
    return this;
  }

  plus(other) {
    if (this.isString()) return this.$become('String', `${this.$cell}${textOf(other)}`);
    return this.$arithmetic(other, 'add', (left, right) => left + right);
  }
  minus(other) {
    return this.isNull()
      ? this
      : this.$arithmetic(other, 'subtract', (left, right) => left - right);
  }
  multiply(other) {
    if (this.isNull() || valueOf(other).isNull()) return this.$become(this.$type, null);
    if (this.isInteger() && !valueOf(other).isInteger()) this.setType(valueOf(other).getType());
    return this.$arithmetic(other, 'multiply', (left, right) => left * right);
  }
  divide(other) {
    if (this.isNull() || valueOf(other).isNull()) return this.$become(this.$type, null);
    return this.$arithmetic(other, 'divide', (left, right) => left / right);
  }
  abs() {
    return this.getNumber() < 0 ? this.multiply(new Value({ type: 'Integer' }, -1)) : this;
  }
  mod(other) {
    return this.$changeNumber(
      (number) => number - numberOf(other) * Math.floor(number / numberOf(other)),
    );
  }
  power(other) {
    return this.$changeNumber((number) => number ** numberOf(other));
  }
  round(places) {
    if (places === undefined) return this.$changeNumber(Math.round);
    if (this.isNull()) return this;
    const result = this.getBigNumber().setScale(places, ROUNDING.HALF_EVEN);
    return this.setValue(this.isBigNumber() ? result : result.doubleValue());
  }
  trunc(level) {
    if (this.isDate()) return this.$changeDate((date) => dateFunctions.truncDate(date, level ?? 3));
    const scale = 10 ** (level ?? 0);
    return this.isNumber()
      ? this.$changeNumber((number) => Math.floor(number * scale) / scale)
      : this;
  }

  sysdate() {
    return this.$become('Date', Date.now());
  }
  add_days(count) {
    return this.$changeDate((date) => dateFunctions.dateAdd(date, 'd', count));
  }
  add_months(count) {
    return this.$changeDate((date) => dateFunctions.dateAdd(date, 'm', count));
  }
  first_day() {
    return this.$changeDate((date) => dateFunctions.dateAdd(date, 'd', 1 - date.getDate()));
  }
  last_day() {
    return this.first_day().add_months(1).add_days(-1);
  }

  num2dat() {
    return this.$change('Integer', 'Date', Number);
  }
  dat2num() {
    return this.$change('Date', 'Integer', Number);
  }
  dat2str(mask) {
    return this.$change('Date', 'String', (millis) =>
      printDate(millis, mask ?? formats().defaultDateMask()),
    );
  }
  str2dat(mask) {
    return this.$change('String', 'Date', (text) =>
      parseDate(text, mask ?? formats().defaultDateMask()),
    );
  }
  num2str(mask, ...signs) {
    return this.$change('Number', 'String', (number) =>
      host.printNumber(number, mask || formats().DEFAULT_NUMBER_MASK, host.locale, ...signs),
    );
  }
  str2num(mask, ...signs) {
    return this.$change('String', 'Number', (text) =>
      formats().parseNumber(text, mask || formats().DEFAULT_NUMBER_MASK, host.locale, ...signs),
    );
  }
}

for (const type of Object.keys(CONVERSIONS)) {
  Value.prototype[`is${type}`] = function isOfType() {
    return this.$type === type;
  };
}
for (const name of [
  'acos',
  'asin',
  'atan',
  'ceil',
  'cos',
  'exp',
  'floor',
  'log',
  'sign',
  'sin',
  'sqrt',
  'tan',
]) {
  Value.prototype[name] = function calculate() {
    return this.$changeNumber(Math[name]);
  };
}
describeClass('org.pentaho.di.compatibility.Value', Value);

const formats = () => require('java_formats');
const valueOf = (value) =>
  value instanceof Value ? value : new Value({ type: 'String' }, null).setValue(value);
const textOf = (value) => valueOf(value).$as('String');
const numberOf = (value) => valueOf(value).getNumber();

exports.Value = Value;
