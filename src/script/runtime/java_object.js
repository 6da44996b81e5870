// What all Java objects have in common, and Java's String, as Rhino shows them to a script.
// Members that begin with $ are not for scripts.

/** Adds members that `for (key in object)` does not list. */
function define(object, members) {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(object, name, { value, writable: true, configurable: true });
  }
}

function exception(name, message) {
  return new Error(`${name}: ${message}`);
}

class JavaObject {
  $text() {
    return this.constructor.$name;
  }
  toString() {
    return javaString(this.$text());
  }
  toJSON() {
    return this.$text();
  }
  equals(other) {
    return this === other;
  }
  getClass() {
    return new Class(this.constructor.$name);
  }

  // Only arithmetic asks for the number, so a Java 7 plus 1 is "71".
  [Symbol.toPrimitive](hint) {
    return hint === 'number' && this.doubleValue ? this.doubleValue() : this.$text();
  }
}

class Class extends JavaObject {
  constructor(name) {
    super();
    this.$of = name;
  }
  $text() {
    return `class ${this.$of}`;
  }
  getName() {
    return javaString(this.$of);
  }
  getSimpleName() {
    return javaString(this.$of.split('.').pop());
  }
}

/** Each class by its full name, once its file is loaded. */
const classes = {};
/** Every prototype whose methods scripts can call. */
const prototypes = [JavaObject.prototype, Class.prototype];

/** Lets `date.time` stand for `date.getTime()`. */
function addBeanProperties(prototype) {
  for (const method of Object.getOwnPropertyNames(prototype)) {
    if (!method.startsWith('get') || method.length < 4 || prototype[method].length > 0) continue;
    const name = method[3].toLowerCase() + method.slice(4);
    if (name in prototype) continue;
    Object.defineProperty(prototype, name, {
      get() {
        return this[method]();
      },
      set(value) {
        this[`set${method.slice(3)}`](value);
      },
    });
  }
}

/** For a class that scripts meet but never name. */
function describeClass(name, type) {
  define(type, { $name: name });
  addBeanProperties(type.prototype);
  prototypes.push(type.prototype);
}

/** Rhino calls a class with or without `new`, and finds static members on objects too. */
function publishClass(name, type, statics = {}) {
  describeClass(name, type);
  define(type, statics);
  for (const [key, value] of Object.entries(statics)) {
    if (!(key in type.prototype) && key !== 'valueOf') define(type.prototype, { [key]: value });
  }
  classes[name] = new Proxy(type, { apply: (target, self, values) => new target(...values) });
}

function publishStatics(name, statics) {
  publishClass(name, class extends JavaObject {}, statics);
}

const isJava = (value) => typeof value === 'object' && value?.$text !== undefined;
const bytesOf = (text, charset) => new Int8Array(host.encode(`${text}`, `${charset}`));
const bufferOf = (bytes) => Int8Array.from(bytes).buffer;
const charOf = (value) => (typeof value === 'number' ? String.fromCharCode(value) : `${value}`);

function checkIndex(index, end) {
  if (index >= 0 && index <= end) return;
  throw exception('StringIndexOutOfBoundsException', `String index out of range: ${index}`);
}

function substring(text, start, end = text.length) {
  checkIndex(Math.trunc(end), text.length);
  checkIndex(Math.trunc(start), end);
  return text.substring(start, end);
}

function compareTexts(left, right) {
  for (let i = 0; i < left.length && i < right.length; i++) {
    if (left[i] !== right[i]) return left.charCodeAt(i) - right.charCodeAt(i);
  }
  return left.length - right.length;
}

class JavaString {
  constructor(value = '', charset = host.charset) {
    const isBytes = value instanceof Int8Array;
    return javaString(isBytes ? host.decode(bufferOf(value), `${charset}`) : `${value}`);
  }
  $text() {
    return this.$value;
  }
  [Symbol.toPrimitive]() {
    return this.$value;
  }
  toString() {
    return this;
  }
  valueOf() {
    return this.$value;
  }
  toJSON() {
    return this.$value;
  }
  getClass() {
    return new Class('java.lang.String');
  }

  length() {
    return this.$value.length;
  }
  isEmpty() {
    return this.$value === '';
  }
  equals(other) {
    return (typeof other === 'string' || other instanceof String) && `${other}` === this.$value;
  }
  compareTo(other) {
    return compareTexts(this.$value, `${other}`);
  }
  compareToIgnoreCase(other) {
    return compareTexts(this.$value.toLowerCase(), `${other}`.toLowerCase());
  }
  contains(part) {
    return this.$value.includes(part);
  }
  indexOf(part, from) {
    return this.$value.indexOf(charOf(part), from);
  }
  lastIndexOf(part, from) {
    return this.$value.lastIndexOf(charOf(part), from);
  }
  matches(pattern) {
    return host.matchWhole(pattern, this.$value) !== null;
  }
  hashCode() {
    return this.toCharArray().reduce((hash, code) => (hash * 31 + code) | 0, 0);
  }
  getBytes(charset = host.charset) {
    return bytesOf(this.$value, charset);
  }

  // Rhino makes a number of a char.
  charAt(index) {
    return substring(this.$value, index, index + 1).charCodeAt(0);
  }
  toCharArray() {
    return this.$value.split('').map((character) => character.charCodeAt(0));
  }

  substring(start, end) {
    return javaString(substring(this.$value, start, end));
  }
  concat(other) {
    return javaString(this.$value + other);
  }
  trim() {
    return javaString(this.$value.replace(/^[\0- ]+|[\0- ]+$/g, ''));
  }
  toUpperCase() {
    return javaString(this.$value.toUpperCase());
  }
  toLowerCase() {
    return javaString(this.$value.toLowerCase());
  }
  split(pattern, limit = 0) {
    return host.split(pattern, this.$value, limit).map(javaString);
  }
  replaceAll(pattern, by) {
    return javaString(host.replace(pattern, this.$value, by));
  }
  replaceFirst(pattern, by) {
    return javaString(host.replace(pattern, this.$value, by, true));
  }
  replace(part, by) {
    if (part instanceof RegExp) return this.$value.replace(part, by);
    return javaString(this.$value.replaceAll(charOf(part), () => charOf(by)));
  }
}
// What Java's String lacks, such as substr and match, Rhino takes from JavaScript's.
Object.setPrototypeOf(JavaString.prototype, String.prototype);
define(JavaString, { $name: 'java.lang.String' });

/** What a Java method that returns text gives. */
const javaString = host.interning(JavaString.prototype);

Object.assign(exports, {
  JavaObject,
  JavaString,
  bufferOf,
  bytesOf,
  charOf,
  checkIndex,
  classes,
  compareTexts,
  define,
  describeClass,
  exception,
  isJava,
  javaString,
  prototypes,
  publishClass,
  publishStatics,
  substring,
});
