// The world that every script starts in: Rhino's additions to JavaScript, and Kettle's functions.

const { classes, define, isJava } = require('java_object');

const JAVA_FILES = [
  'java_numbers',
  'java_dates',
  'java_calendar',
  'java_formats',
  'java_text',
  'java_collections',
  'java_system',
  'row_meta',
];

/** Most scripts name no Java class, and do not wait for these. */
function javaClasses() {
  JAVA_FILES.forEach(require);
  return classes;
}

const members = new Map();

/** Stands for a package, or for a class that decant lacks. */
function packageAt(path) {
  const lacks = () => host.lacks(`the Java class ${path}`);
  return new Proxy(function javaPackage() {}, {
    apply: lacks,
    construct: lacks,
    get(target, name) {
      if (name === '$package') return path;
      if (name === Symbol.toPrimitive) return lacks;
      if (typeof name !== 'string') return undefined;
      const full = path ? `${path}.${name}` : name;
      if (!members.has(full)) members.set(full, javaClasses()[full] ?? packageAt(full));
      return members.get(full);
    },
  });
}

/** The classes of some packages, and some more, by their short names. */
function JavaImporter(...wanted) {
  const found = {};
  for (const [name, type] of Object.entries(javaClasses())) {
    const dot = name.lastIndexOf('.');
    const isWanted = wanted.some((each) => each === type || each.$package === name.slice(0, dot));
    if (isWanted) found[name.slice(dot + 1)] = type;
  }
  return found;
}

function importPackage(...wanted) {
  for (const [name, type] of Object.entries(JavaImporter(...wanted))) {
    if (!(name in globalThis)) globalThis[name] = type;
  }
}

/** What `for each` goes through. */
function $valuesOf(collection) {
  if (collection === null || collection === undefined) return [];
  return isJava(collection) && collection[Symbol.iterator] ? collection : Object.values(collection);
}

/** Rhino reads "010" as 8, and "08" as no number at all. */
function rhinoParseInt(value, radix) {
  const text = `${value}`;
  if (radix || !/^\s*[+-]?0\d/.test(text)) return parseInt(text, radix);
  return parseInt(text.replace('0', ''), 8);
}

/** Keeps RegExp.$1 and its like, which slows every search. */
function trackMatches() {
  const { exec } = RegExp.prototype;
  define(RegExp.prototype, {
    exec(text) {
      const match = exec.call(this, text);
      if (!match) return match;
      for (let group = 1; group <= 9; group++) RegExp[`$${group}`] = match[group] ?? '';
      RegExp.lastMatch = match[0];
      RegExp.leftContext = match.input.slice(0, match.index);
      RegExp.rightContext = match.input.slice(match.index + match[0].length);
      return match;
    },
  });
}

define(String.prototype, {
  equals(other) {
    return `${this}` === `${other}`;
  },
  equalsIgnoreCase(other) {
    return `${this}`.toLowerCase() === `${other}`.toLowerCase();
  },
  $replaceWithFlags(part, by, flags) {
    if (part instanceof RegExp) return `${this}`.replace(part, by);
    return `${this}`.replace(new RegExp(`${part}`.replace(/[^\w\s]/g, '\\$&'), flags), by);
  },
});
define(Object.prototype, {
  $replaceWithFlags(...values) {
    return this.replace(...values);
  },
});

const functions = {
  ...require('kettle_text').functions,
  ...require('kettle_dates').functions,
  ...require('kettle_system').functions,
};

define(globalThis, {
  ...functions,
  ...Object.fromEntries(
    ['java', 'javax', 'org', 'com', 'net', 'edu'].map((name) => [name, packageAt(name)]),
  ),
  Packages: packageAt(''),
  Date: require('date').LocalDate,
  parseInt: host.kettle ? rhinoParseInt : parseInt,
  importClass: (type) => Object.assign(globalThis, JavaImporter(type)),
  importPackage,
  JavaImporter,
  $valuesOf,
});

Object.assign(exports, { functions, javaClasses, trackMatches });
