// The names that scripts can use, for `decant check`. See ../vocabulary.h.

const { prototypes } = require('java_object');
const { functions, javaClasses } = require('globals');

const stepFunctions = require('step').functions;
['job', 'value', 'value_row'].forEach(require);
const classes = Object.entries(javaClasses());

const builtIns = Object.getOwnPropertyNames(globalThis)
  .filter((name) => /^[A-Z]/.test(name) && name !== 'Packages')
  .flatMap((name) => [globalThis[name], globalThis[name]?.prototype]);
const owners = [
  ...builtIns,
  ...prototypes,
  ...classes.map(([, type]) => type),
  Object.getPrototypeOf(Int8Array.prototype),
  require('java_system').printer,
];

exports.globals = [...Object.getOwnPropertyNames(globalThis), ...Object.keys(stepFunctions)];
exports.methods = owners.filter(Boolean).flatMap(Object.getOwnPropertyNames);
exports.classes = classes.map(([name, type]) => ({
  name,
  members: Object.getOwnPropertyNames(type),
}));
exports.lacking = ['resolveIP', 'JavaAdapter', 'uneval'];
exports.takingValues = [
  ...Object.keys(functions).filter((name) => !['decode', 'copyFile', 'moveFile'].includes(name)),
  'parseInt',
  'parseFloat',
  'isNaN',
  'Number',
  'String',
];
