// Returns `require`, which runs each other file once, with `host`, `require` and `exports`.

// A field called Date or Number hides the global from scripts, so the files get their own.
const NAMES = [
  'Array',
  'BigInt',
  'Boolean',
  'Date',
  'Error',
  'Int8Array',
  'JSON',
  'Map',
  'Math',
  'Number',
  'Object',
  'Proxy',
  'Reflect',
  'RegExp',
  'Set',
  'String',
  'Symbol',
  'TypeError',
  'WeakRef',
  'parseInt',
];
const builtIns = NAMES.map((name) => globalThis[name]);
const parameters = `host, require, exports, ${NAMES.join()}`;
const loaded = {};

return function require(file) {
  if (!loaded[file]) {
    loaded[file] = {};
    host.runtimeFile(file, parameters)(host, require, loaded[file], ...builtIns);
  }
  return loaded[file];
};
