// Java's classes for text, patterns, encodings and digests, and a few of the libraries beside Kettle.

const {
  JavaObject,
  JavaString,
  bufferOf,
  bytesOf,
  charOf,
  checkIndex,
  classes,
  define,
  describeClass,
  exception,
  javaString,
  prototypes,
  publishClass,
  publishStatics,
  substring,
} = require('java_object');
const { BigDecimal, ROUNDING, doubleText } = require('java_numbers');

/** Rhino passes every number as a double. */
const javaText = (value) =>
  typeof value === 'number' || value instanceof Number ? doubleText(Number(value)) : `${value}`;

function formatOne(value, flags, precision, letter) {
  if (letter === 's') return javaText(value).slice(0, precision);
  if (letter === 'x') return Number(value).toString(16);
  const digits = `${new BigDecimal(`${value}`).setScale(letter === 'd' ? 0 : Number(precision ?? 6), ROUNDING.HALF_UP)}`;
  const [, fraction] = digits.split('.');
  const mask =
    (flags.includes(',') ? '#,##0' : '0') + (fraction ? `.${'0'.repeat(fraction.length)}` : '');
  return host.printNumber(digits, mask, host.locale);
}

function format(pattern, ...given) {
  if (pattern.$language) host.lacks('String.format with a locale');
  const values = given.length === 1 && Array.isArray(given[0]) ? [...given[0]] : given;
  return javaString(
    `${pattern}`.replace(
      /%([-0,]*)(\d*)(?:\.(\d+))?(.)/g,
      (all, flags, width, precision, letter) => {
        if (letter === '%' || letter === 'n') return letter === 'n' ? '\n' : '%';
        if (!'sdfx'.includes(letter)) host.lacks(`${all} in String.format`);
        const text = formatOne(values.shift(), flags, precision, letter);
        if (flags.includes('-')) return text.padEnd(width);
        if (!flags.includes('0')) return text.padStart(width);
        return text[0] === '-'
          ? `-${text.slice(1).padStart(width - 1, '0')}`
          : text.padStart(width, '0');
      },
    ),
  );
}

define(JavaString, { format, valueOf: (value) => javaString(javaText(value)) });
classes['java.lang.String'] = new Proxy(JavaString, {
  apply: (type, self, values) => new type(...values),
});
prototypes.push(JavaString.prototype);

class StringBuilder extends JavaObject {
  constructor(start = '') {
    super();
    this.$value = typeof start === 'number' ? '' : `${start}`;
  }
  $text() {
    return this.$value;
  }
  append(value, start, end) {
    if (start === undefined) this.$value += javaText(value);
    else if (Array.isArray(value)) host.lacks('appending a part of an array');
    else this.$value += substring(`${value}`, start, end);
    return this;
  }
  replace(start, end, text) {
    checkIndex(start, this.$value.length);
    this.$value = this.$value.slice(0, start) + text + this.$value.slice(end);
    return this;
  }
  insert(at, value) {
    return this.replace(at, at, javaText(value));
  }
  deleteCharAt(at) {
    return this.replace(at, at + 1, '');
  }
  reverse() {
    return this.replace(0, this.length(), [...this.$value].reverse().join(''));
  }
  setLength(length) {
    this.$value = this.$value.slice(0, length).padEnd(length, '\0');
  }
  length() {
    return this.$value.length;
  }
  charAt(index) {
    return javaString(this.$value).charAt(index);
  }
  indexOf(part, from) {
    return this.$value.indexOf(part, from);
  }
  substring(start, end) {
    return javaString(substring(this.$value, start, end));
  }
}
publishClass('java.lang.StringBuffer', StringBuilder);
publishClass('java.lang.StringBuilder', StringBuilder);

const charTest = (pattern) => (character) => pattern.test(charOf(character));
publishStatics('java.lang.Character', {
  isDigit: charTest(/^\p{Nd}$/u),
  isLetter: charTest(/^\p{L}$/u),
  isLetterOrDigit: charTest(/^[\p{L}\p{Nd}]$/u),
  isUpperCase: charTest(/^\p{Uppercase}$/u),
  isLowerCase: charTest(/^\p{Lowercase}$/u),
  toString: (character) => javaString(charOf(character)),
});

class Matcher extends JavaObject {
  constructor(pattern, text) {
    super();
    Object.assign(this, { $pattern: pattern, $input: text, $found: null, $rest: null });
  }
  $match() {
    if (this.$found) return this.$found;
    throw exception('IllegalStateException', 'No match found');
  }
  matches() {
    this.$found = host.matchWhole(this.$pattern, this.$input);
    return this.$found !== null;
  }
  find(...from) {
    if (from.length > 0) host.lacks('Matcher.find from an index');
    this.$rest ??= host.findAll(this.$pattern, this.$input).reverse();
    this.$found = this.$rest.pop();
    return this.$found !== undefined;
  }
  group(index = 0) {
    if (Number.isNaN(Number(index))) host.lacks('Matcher.group by name');
    checkIndex(index, this.$match().length - 1);
    return javaString(this.$match()[index]);
  }
  groupCount() {
    return host.matchWhole(`|${this.$pattern}`, '').length - 1;
  }
  start(index = 0) {
    return index ? host.lacks('Matcher.start of a group') : (this.$match().start ?? 0);
  }
  end(index = 0) {
    return this.start(index) + this.$match()[0].length;
  }
  replaceAll(by) {
    return javaString(this.$input).replaceAll(this.$pattern, by);
  }
  replaceFirst(by) {
    return javaString(this.$input).replaceFirst(this.$pattern, by);
  }
}
publishClass('java.util.regex.Matcher', Matcher, {
  quoteReplacement: (text) => javaString(`${text}`.replace(/[\\$]/g, '\\$&')),
});

const PATTERN_FLAGS = {
  UNIX_LINES: [1, 'd'],
  CASE_INSENSITIVE: [2, 'i'],
  COMMENTS: [4, 'x'],
  MULTILINE: [8, 'm'],
  DOTALL: [32, 's'],
  UNICODE_CASE: [64, 'u'],
};

class Pattern extends JavaObject {
  constructor(pattern, flags = 0) {
    super();
    const letters = Object.values(PATTERN_FLAGS)
      .map(([bit, letter]) => (flags & bit ? letter : ''))
      .join('');
    this.$pattern = letters ? `(?${letters})${pattern}` : `${pattern}`;
  }
  $text() {
    return this.$pattern;
  }
  matcher(text) {
    return new Matcher(this.$pattern, `${text}`);
  }
  split(text, limit) {
    return javaString(`${text}`).split(this.$pattern, limit);
  }
}
publishClass('java.util.regex.Pattern', Pattern, {
  ...Object.fromEntries(Object.entries(PATTERN_FLAGS).map(([name, [bit]]) => [name, bit])),
  compile: (pattern, flags) => new Pattern(pattern, flags),
  matches: (pattern, text) => host.matchWhole(pattern, text) !== null,
  quote: (text) => javaString(`\\Q${`${text}`.replaceAll('\\E', '\\E\\\\E\\Q')}\\E`),
});

const FORMS = { NFC: 'NFC', NFD: 'NFD', NFKC: 'NFKC', NFKD: 'NFKD' };
publishStatics('java.text.Normalizer', {
  Form: FORMS,
  normalize: (text, form) => javaString(`${text}`.normalize(form)),
});
publishStatics('java.nio.charset.StandardCharsets', {
  UTF_8: 'UTF-8',
  ISO_8859_1: 'ISO-8859-1',
  US_ASCII: 'US-ASCII',
});

const hexOf = (bytes) =>
  Array.from(bytes, (byte) => (byte & 255).toString(16).padStart(2, '0')).join('');
const bytesOfHex = (hex) => Int8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const asBytes = (value) => (value instanceof Int8Array ? value : bytesOf(value, 'UTF-8'));

publishStatics('java.net.URLEncoder', {
  encode(text, charset = host.charset) {
    const escaped = (part) => hexOf(bytesOf(part, charset)).toUpperCase().replace(/../g, '%$&');
    return javaString(`${text}`.replace(/[^\w.* -]+/g, escaped).replaceAll(' ', '+'));
  },
});
publishStatics('java.net.URLDecoder', {
  decode(text, charset = host.charset) {
    if (/%(?![\da-f]{2})/i.test(text))
      throw exception('IllegalArgumentException', `"${text}" has a stray %`);
    const plain = (part) => host.decode(bytesOfHex(part.replaceAll('%', '')).buffer, charset);
    return javaString(`${text}`.replaceAll('+', ' ').replace(/(%[\da-f]{2})+/gi, plain));
  },
});

const BASE64_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const toBase64 = (bytes) => host.base64(bufferOf(bytes));

/** Passes over what is no digit, and takes the digits meant for URLs too. */
function fromBase64(value) {
  const text = value instanceof Int8Array ? host.decode(bufferOf(value), 'ISO-8859-1') : `${value}`;
  const digits = text
    .split('=')[0]
    .replaceAll('-', '+')
    .replaceAll('_', '/')
    .replace(/[^A-Za-z\d+/]/g, '');
  const bytes = new Int8Array(Math.floor((digits.length * 6) / 8));
  let bits = 0;
  for (let i = 0; i < digits.length; i++) {
    bits = (bits << 6) | BASE64_DIGITS.indexOf(digits[i]);
    if (i % 4 > 0) bytes[i - 1 - (i >> 2)] = bits >> (6 - 2 * (i % 4));
  }
  return bytes;
}

publishStatics('org.apache.commons.codec.binary.Base64', {
  encodeBase64: (bytes, inLines) =>
    asBytes(inLines ? toBase64(bytes).replace(/.{1,76}/g, '$&\r\n') : toBase64(bytes)),
  encodeBase64String: (bytes) => javaString(toBase64(bytes)),
  decodeBase64: fromBase64,
});

class Base64Coder extends JavaObject {
  encode(bytes) {
    return asBytes(toBase64(bytes));
  }
  encodeToString(bytes) {
    return javaString(toBase64(bytes));
  }
  decode(value) {
    return fromBase64(value);
  }
}
describeClass('java.util.Base64.Encoder', Base64Coder);
publishStatics('java.util.Base64', {
  getEncoder: () => new Base64Coder(),
  getDecoder: () => new Base64Coder(),
});

const digestOf = (bytes, name) => new Int8Array(host.digest(bufferOf(bytes), name));

class MessageDigest extends JavaObject {
  constructor(name) {
    super();
    this.$algorithm = `${name}` === 'SHA' ? 'SHA-1' : `${name}`;
    this.reset();
  }
  reset() {
    this.$parts = [];
  }
  update(bytes, start = 0, length = bytes.length) {
    this.$parts.push(Array.from(bytes.slice(start, start + length)));
  }
  digest(bytes = []) {
    this.update(bytes);
    return digestOf(this.$parts.splice(0).flat(), this.$algorithm);
  }
}
publishClass('java.security.MessageDigest', MessageDigest, {
  getInstance: (name) => new MessageDigest(name),
});

const hexDigest = (name) => (value) => javaString(hexOf(digestOf(asBytes(value), name)));
publishStatics('org.apache.commons.codec.digest.DigestUtils', {
  md5Hex: hexDigest('MD5'),
  shaHex: hexDigest('SHA-1'),
  sha1Hex: hexDigest('SHA-1'),
  sha256Hex: hexDigest('SHA-256'),
  sha512Hex: hexDigest('SHA-512'),
});
publishStatics('org.apache.commons.codec.binary.Hex', {
  encodeHexString: (bytes) => javaString(hexOf(bytes)),
});

publishStatics('org.apache.commons.codec.binary.StringUtils', {
  getBytesUtf8: (text) => bytesOf(text, 'UTF-8'),
  getBytesUsAscii: (text) => bytesOf(`${text}`.replace(/[^\0-\x7F]/gu, '?'), 'US-ASCII'),
  newStringUtf8: (bytes) => new JavaString(bytes, 'UTF-8'),
});

publishStatics('org.pentaho.di.core.util.StringUtil', {
  generateRandomString(length, prefix, suffix, inCapitals) {
    const letters = Array.from({ length }, () => String.fromCharCode(97 + Math.random() * 26));
    const text = `${prefix ?? ''}${letters.join('')}${suffix ?? ''}`;
    return javaString(inCapitals ? text.toUpperCase() : text);
  },
});

const PASSWORD_SEED = 0x2be98afc86aa7f2e4cb79ce10bef2cfban;
publishStatics('org.pentaho.di.core.encryption.Encr', {
  encryptPassword(password) {
    const bytes = bytesOf(password ?? '', host.charset);
    if (bytes.length === 0) return javaString('');
    return javaString(
      (BigInt.asIntN(bytes.length * 8, BigInt(`0x${hexOf(bytes)}`)) ^ PASSWORD_SEED).toString(16),
    );
  },
});

exports.javaText = javaText;
