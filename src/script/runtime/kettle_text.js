// Kettle's functions of text and numbers.

const { kettleFunctions } = require('arguments');
const { javaString, substring } = require('java_object');

function pad(value, filler, size, side) {
  const text = `${value}`;
  if (text.length >= size) return text;
  const piece = `${filler}`;
  if (piece === '') throw new TypeError('nothing to pad with');
  const padding = piece.repeat(Math.ceil((Math.trunc(size) - text.length) / piece.length));
  return side === 'left' ? padding + text : text + padding;
}

function fillString(character, count) {
  if (`${character}`.length !== 1) throw new TypeError('fillString takes a single character');
  return `${character}`.repeat(count);
}

function substr(value, ...range) {
  const text = `${value}`;
  const from = Math.round(range[0]) | 0;
  if (range.length === 1) return substring(text, from);
  return substring(text, from, Math.min(from + Math.max(Math.round(range[1]) | 0, 0), text.length));
}

function replace(text, ...pairs) {
  if (pairs.length % 2 !== 0) throw new TypeError('replace takes a replacement for each pattern');
  for (let i = 0; i < pairs.length; i += 2) text = host.replace(pairs[i], text, pairs[i + 1]);
  return text;
}

/** As in Kettle, a field equals no literal, because it is an object. */
function decode(value, ...cases) {
  for (let i = 0; i + 1 < cases.length; i += 2) if (cases[i] === value) return cases[i + 1];
  return cases.length % 2 === 1 ? cases.at(-1) : value;
}

function isRegExp(text, ...patterns) {
  const index = patterns.findIndex((pattern) => host.matchWhole(pattern, text));
  return index < 0 ? -1 : index + 1;
}

function str2RegExp(text, pattern) {
  const groups = host.matchWhole(pattern, text);
  if (!groups || groups.length === 1) return null;
  return host.kettle ? groups.slice(1).map(javaString) : groups.slice(1);
}

function luhnCheck(value) {
  const weighed = (digit, place) => (place % 2 === 0 ? +digit : (digit * 2) % 9 || +digit);
  return (
    /^\d*$/.test(value) &&
    [...`${value}`]
      .reverse()
      .map(weighed)
      .reduce((a, b) => a + b, 0) %
      10 ===
      0
  );
}

function isCodepage(text, charset) {
  try {
    return !host.decode(host.encode(text, host.charset), charset).includes('\uFFFD');
  } catch {
    return false;
  }
}

function defined(name, value) {
  if (value === undefined) throw new TypeError(`the argument of ${name} is undefined`);
  return `${value}`;
}

// Kettle takes only a language of two letters, and answers any other locale with nothing.
const knowsLocale = (locale) => locale === undefined || !host.kettle || `${locale}`.length === 2;

function num2str(value, mask = require('java_formats').DEFAULT_NUMBER_MASK, locale) {
  if (Number.isNaN(Number(value))) throw new TypeError(`num2str: "${value}" is not a number`);
  return knowsLocale(locale) ? host.printNumber(Number(value), mask, locale ?? host.locale) : '';
}

function str2num(text, mask, locale) {
  const { DEFAULT_NUMBER_MASK, parseNumber } = require('java_formats');
  if (mask === undefined) return parseNumber(`${text}`.trimStart(), DEFAULT_NUMBER_MASK);
  if (locale === undefined && `${text}` === 'null') return null;
  return knowsLocale(locale) ? parseNumber(text, mask, locale) : 0;
}

/** Kettle's blanks are only these four. */
function trimmed(value) {
  const text = `${value}`;
  return text.trim() === text ? text : text.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, '');
}
const calculated = (name) => (text) => host.calculate(name, `${text}`);

exports.trimmed = trimmed;
exports.functions = kettleFunctions([
  ['trim', 1, 1, 1, null, trimmed],
  ['ltrim', 1, 1, 1, null, (text) => `${text}`.replace(/^[ \t-\r]+/, '')],
  ['rtrim', 1, 1, 1, null, (text) => `${text}`.replace(/[ \t-\r]+$/, '')],
  ['upper', 1, 1, 1, null, (text) => `${text}`.toUpperCase()],
  ['lower', 1, 1, 1, null, (text) => `${text}`.toLowerCase()],
  ['lpad', 3, 3, 3, null, (text, filler, size) => pad(text, filler, size, 'left')],
  ['rpad', 3, 3, 3, null, (text, filler, size) => pad(text, filler, size, 'right')],
  ['fillString', 2, 2, 2, null, fillString],
  ['substr', 2, 3, 1, null, substr],
  ['indexOf', 2, 3, 3, -1, (text, part, from = 0) => `${text}`.indexOf(part, Math.round(from))],
  ['replace', 3, Infinity, 2, null, replace],
  ['decode', 2, Infinity, 2, null, decode],
  ['isRegExp', 2, Infinity, 2, null, isRegExp],
  ['str2RegExp', 2, 2, 2, null, str2RegExp],
  [
    'getOcuranceString',
    2,
    2,
    2,
    0,
    (text, part) => (`${text}` ? host.findAll(part, text).length : 0),
  ],
  ['removeCRLF', 1, 1, 1, null, (text) => `${text}`.replace(/[\r\n]/g, '')],
  ['getDigitsOnly', 1, 1, 0, null, (text) => `${text}`.replace(/\P{Nd}/gu, '')],
  ['removeDigits', 1, 1, 0, null, (text) => `${text}`.replace(/\p{Nd}/gu, '')],
  ['protectXMLCDATA', 1, 1, 0, null, (text) => `${text}` && `<![CDATA[${text}]]>`],
  ['initCap', 1, 1, 0, null, calculated('capitalize')],
  ['escapeXml', 1, 1, 0, null, calculated('escape_xml')],
  ['unEscapeXml', 1, 1, 0, null, calculated('unescape_xml')],
  ['escapeHtml', 1, 1, 0, null, calculated('escape_html')],
  ['unEscapeHtml', 1, 1, 0, null, calculated('unescape_html')],
  ['escapeSQL', 1, 1, 0, null, calculated('escape_sql')],
  ['LuhnCheck', 1, 1, 1, false, luhnCheck],
  ['isCodepage', 2, 2, 2, null, isCodepage],
  ['isEmpty', 1, 1, 0, null, (value) => value === null || defined('isEmpty', value) === ''],
  [
    'isMailValid',
    1,
    1,
    0,
    null,
    (value) => ['@', '.'].every((sign) => defined('isMailValid', value).includes(sign)),
  ],
  ['isNum', 1, 1, 1, null, (value) => !Number.isNaN(Number(value))],
  ['num2str', 1, 3, 3, null, num2str],
  ['str2num', 1, 3, 3, NaN, str2num],
  ['abs', 1, 1, 1, NaN, Math.abs],
  ['ceil', 1, 1, 1, NaN, Math.ceil],
  ['floor', 1, 1, 1, NaN, Math.floor],
  ['trunc', 1, 1, 1, null, Math.floor],
]);
