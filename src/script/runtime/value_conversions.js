// How a Value changes its type. What does not convert becomes 0 or NULL, as in Kettle 2.

const { bytesOf } = require('java_object');
const { KETTLE_MASK, parseDate, printDate } = require('java_dates');
const { BigDecimal, doubleText, parseDouble, parseWhole, toLong } = require('java_numbers');

function orElse(otherwise, attempt) {
  try {
    return attempt();
  } catch {
    return otherwise;
  }
}

const rounded = (number) => toLong(Math.round(number));
const asNumber = {
  String: (text) => orElse(0, () => parseDouble(text)),
  Binary: () => 0,
};

/** From a cell that is not null, by the type wanted and then by the type at hand. */
const CONVERSIONS = {
  String: {
    Number: doubleText,
    Date: (millis) => printDate(millis, KETTLE_MASK),
    Boolean: (flag) => (flag ? 'Y' : 'N'),
    Binary: (buffer) => host.decode(buffer, host.charset),
    other: String,
  },
  Number: { ...asNumber, other: Number },
  Integer: {
    String: (text) => orElse(0, () => parseWhole(text.trimStart())),
    Number: rounded,
    BigNumber: (text) => new BigDecimal(text).$long(),
    other: Number,
  },
  BigNumber: {
    Number: (number) => `${new BigDecimal(doubleText(number))}`,
    Boolean: (flag) => `${+flag}`,
    other: String,
  },
  Date: {
    String: (text) => orElse(null, () => parseDate(text, KETTLE_MASK)),
    Boolean: () => null,
    other: (cell) => Math.trunc(Number(cell)),
  },
  Boolean: {
    String: (text) => /^(y|yes|true|1)$/i.test(text),
    Date: () => false,
    other: (cell) => Number(cell) !== 0,
  },
  Binary: { other: (cell) => bytesOf(cell, host.charset).buffer },
};

/** Kettle pads a number with zeros to its length, after a space or its sign. */
function numberMask(value) {
  const { $length: length, $precision: precision } = value;
  const isInteger = value.$type === 'Integer';
  if (length < 1) return isInteger ? ' 0;-0' : ' 0.0########;-0.0########';
  const zeros = (count) => '0'.repeat(Math.max(count, 0));
  let digits = zeros(length);
  if (!isInteger)
    digits = precision < 0 ? `${digits}.00` : `${zeros(length - precision)}.${zeros(precision)}`;
  return value.$cell < 0 ? digits : ` ${digits}`;
}

Object.assign(exports, { CONVERSIONS, numberMask });
