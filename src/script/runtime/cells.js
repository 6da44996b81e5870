// Between the cells of ../cells.h and what scripts see.

const { JavaString, bufferOf, javaString } = require('java_object');
const {
  KETTLE_MASK,
  Timestamp,
  isDate,
  javaDateAt,
  parseDate,
  timestampOf,
} = require('java_dates');

const numbers = () => require('java_numbers');
const same = (cell) => cell;
const bytes = (cell) => new Int8Array(cell);

/** A whole number past 2^53 counts as the nearest double, and keeps its digits if only copied. */
function boxedInteger(cell) {
  const boxed = new Number(cell);
  if (typeof cell === 'bigint') Object.defineProperty(boxed, '$exact', { value: cell });
  return boxed;
}

/** A field as a variable. Kettle makes objects of all, so two equal strings are not ==. */
const KETTLE_READERS = {
  String: Object,
  Integer: boxedInteger,
  Number: Object,
  BigNumber: (cell) => new Number(cell),
  Date: javaDateAt,
  Timestamp: (cell) => timestampOf(...cell),
  Boolean: Object,
  Binary: bytes,
};

/** Has a Date or a number remember the cell that it was made of, while it is unchanged. */
const remembering = (make) => (cell) => {
  const value = make(cell);
  return Object.defineProperties(value, {
    $cell: { value: cell },
    $made: { value: Number(value) },
  });
};
const remembered = (value) => (value.$made === Number(value) ? value.$cell : undefined);

const PLAIN_READERS = {
  String: same,
  Integer: same,
  Number: same,
  // A decimal that a number cannot hold keeps its digits if it is only copied.
  BigNumber: (cell) =>
    cell.length <= 15 ? Number(cell) : remembering((text) => new Number(text))(cell),
  Date: (cell) => new Date(cell),
  Timestamp: remembering((cell) => new Date(cell[0])),
  Boolean: same,
  Binary: bytes,
};

/** A value within a row, which is a Java array. */
function javaReaderOf(type) {
  if (type === 'String') return javaString;
  if (type === 'Integer') return numbers().javaLong;
  if (type === 'Number') return numbers().javaDouble;
  if (type === 'Boolean') return numbers().javaBoolean;
  return type === 'BigNumber' ? (cell) => new (numbers().BigDecimal)(cell) : KETTLE_READERS[type];
}

function refuse(value, what) {
  const shown = `${value}`.slice(0, 100);
  throw new TypeError(`the script's value "${shown}" is not ${what}`);
}

function parsed(parse, value, what) {
  try {
    return parse(`${value}`.trim());
  } catch {
    return refuse(value, what);
  }
}

const isNumber = (value) => typeof value === 'number' || value instanceof Number;

function toInteger(value) {
  if (value.$exact !== undefined) return value.$exact;
  if (value.$long) return value.$long();
  if (!isNumber(value)) return parsed(numbers().parseWhole, value, 'a whole number');
  const isExact = Number.isSafeInteger(Number(value));
  if (isExact) return Number(value);
  return host.kettle
    ? numbers().toLong(Number(value))
    : refuse(value, 'a whole number that is exact');
}

function toBigNumber(value) {
  if (value.$exact !== undefined) return `${value.$exact}`;
  if (!isNumber(value)) return `${value}`.trim();
  if (!Number.isFinite(Number(value))) refuse(value, 'a decimal number');
  // Kettle keeps every digit of the binary value.
  return host.kettle ? `${new (numbers().BigDecimal)(value)}` : (remembered(value) ?? `${value}`);
}

function toDate(value) {
  if (value instanceof JavaString) return parseDate(value, KETTLE_MASK);
  let millis = isDate(value) ? value.getTime() : value;
  if (!isNumber(millis)) {
    millis = host.kettle
      ? parsed(numbers().parseDouble, value, 'a date')
      : require('date').parse(value);
  }
  if (Math.abs(millis) < 9e15) return Math.round(millis);
  return host.kettle && Number.isNaN(Number(millis)) ? 0 : refuse(value, 'a date');
}

function toTimestamp(value) {
  if (value instanceof Timestamp) return [value.getTime(), value.getNanos()];
  const millis = toDate(value);
  return (
    (isDate(value) && remembered(value)) || [millis, new Date(millis).getUTCMilliseconds() * 1e6]
  );
}

function toBoolean(value) {
  const text = `${value}`.toLowerCase();
  if (['true', 'y', 'yes', '1'].includes(text)) return true;
  return ['false', 'n', 'no', '0'].includes(text) ? false : refuse(value, 'true or false');
}

const WRITERS = {
  String: (value) => `${value}`,
  Integer: toInteger,
  Number: (value) =>
    isNumber(value) ? Number(value) : parsed(numbers().parseDouble, value, 'a number'),
  BigNumber: toBigNumber,
  Date: toDate,
  Timestamp: toTimestamp,
  Boolean: toBoolean,
  Binary: (value) => (value.every ? bufferOf(value) : refuse(value, 'an array of bytes')),
};

function plainText(value) {
  if (value instanceof Date) return value.toISOString();
  const isData = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isData ? JSON.stringify(value) : `${value}`;
}

/** Makes a cell of a script's value. */
function writerOf(type) {
  const write = type === 'String' && !host.kettle ? plainText : WRITERS[type];
  return (value) => {
    if (value === null) return null;
    if (value === undefined) return type === 'String' && host.kettle ? 'undefined' : null;
    return typeof value === 'object' && value.$cellOf ? value.$cellOf(type) : write(value);
  };
}

// These two run for each row, where a loop is several times as fast as `map`.

function rowReader(fields) {
  const readers = fields.map(({ type }) =>
    host.kettle ? javaReaderOf(type) : PLAIN_READERS[type],
  );
  return (cells) => {
    const row = cells.slice();
    for (let i = row.length - 1; i >= 0; i--) {
      const read = readers[i];
      if (row[i] !== null) row[i] = read(row[i]);
    }
    return row;
  };
}

const UNCHANGING_TYPES = ['String', 'Integer', 'Number', 'Boolean'];

/** `given` is a row that was read from `cells` of the fields `input`, and may have lent values. */
function rowWriter(fields, input = []) {
  const writers = fields.map((field) => writerOf(field.type));
  const keeps = fields.map(
    ({ type }, i) => type === input[i]?.type && UNCHANGING_TYPES.includes(type),
  );
  return (row, given, cells) => {
    const written = writers.slice();
    for (let i = 0, count = writers.length; i < count; i++) {
      const value = row[i] ?? null;
      written[i] = keeps[i] && value === given[i] ? cells[i] : writers[i](value);
    }
    return written;
  };
}

Object.assign(exports, {
  rowReader,
  rowWriter,
  writerOf,
  readerOf: (type) => (host.kettle ? KETTLE_READERS : PLAIN_READERS)[type],
  rowsOf: (table) => table.rows.map(rowReader(table.fields)),
});
