// Kettle's functions of variables, the log, files, programs and databases.

const { kettleFunctions } = require('arguments');
const { printDate } = require('java_dates');

function setVariable(name, value, scope) {
  if (!/^[srpg]$/.test(scope)) throw new TypeError(`the scope "${scope}" is none of s, r, p and g`);
  host.setVariable(name, value, scope);
}

const LOG_LEVELS = {
  b: 'Basic',
  d: 'Debug',
  l: 'Detailed',
  e: 'Error',
  m: 'Minimal',
  r: 'Rowlevel',
};

function writeToLog(...values) {
  const level = values.length === 1 ? 'Debug' : LOG_LEVELS[`${values[0]}`.toLowerCase()];
  if (level) host.log(level, values.at(-1));
}

/** Calls `action` with the facts of a file. Kettle passes over one that is missing, without a word. */
const ifPresent =
  (otherwise, action) =>
  (path, ...more) => {
    const info = host.fileInfo(path);
    return info ? action(info, ...more) : otherwise;
  };

const baseName = (path) => path.slice(path.lastIndexOf('/') + 1);

/** A copy or move that does not happen fails, where Kettle would go on. */
const transferring = (action) => (from, to, overwrite) => {
  const info = host.fileInfo(from);
  if (!info || info.isFolder) throw new Error(`there is no file ${from}`);
  if (overwrite || !host.fileInfo(to)) host[action](from, to);
};

/** Kettle writes the low byte of each character. */
function appendToFile(path, text) {
  if (path === null || text === null) throw new TypeError('appendToFile takes no null');
  const wide = host.kettle && /[^\0-\xFF]/u.exec(text);
  if (wide) throw new Error(`appendToFile writes ISO-8859-1, which lacks "${wide[0]}"`);
  host.writeFile(path, host.encode(text, host.kettle ? 'ISO-8859-1' : host.charset), true);
}

const loadFileContent = (path, charset) =>
  host.decode(host.readFile(path), charset ?? host.charset);

function fireToDB(connection, sql) {
  const { rowsOf } = require('cells');
  return host.query(connection, sql).flatMap(rowsOf);
}

exports.baseName = baseName;
exports.functions = kettleFunctions([
  ['getVariable', 2, 2, 0, null, (name, otherwise) => host.variable(name) ?? `${otherwise}`],
  ['setVariable', 3, 3, 0, null, setVariable],
  ['getEnvironmentVar', 1, 1, 0, null, (name) => host.variable(name) ?? ''],
  ['setEnvironmentVar', 2, 2, 0, null, (name, value) => host.setVariable(name, value, 's')],
  ['getTransformationName', 0, Infinity, 0, null, () => host.documentName],
  ['writeToLog', 1, 2, 2, undefined, writeToLog],
  // Only Spoon shows a dialog.
  ['Alert', 0, Infinity, 0, null, (text) => host.log('Detailed', text) ?? ''],
  ['print', 0, Infinity, 0, null, (...values) => host.print(values.map(String).join(''))],
  ['println', 0, Infinity, 0, null, (...values) => host.print(`${values.map(String).join('')}\n`)],
  [
    'LoadScriptFile',
    0,
    Infinity,
    0,
    null,
    (...paths) => paths.forEach((path) => host.runScript(path, loadFileContent(path))),
  ],

  ['fileExists', 1, 1, 0, null, ifPresent(false, (info) => !info.isFolder)],
  ['isFile', 1, 1, 0, null, ifPresent(false, (info) => !info.isFolder)],
  ['isFolder', 1, 1, 0, null, ifPresent(false, (info) => info.isFolder)],
  ['getFileSize', 1, 1, 0, null, ifPresent(0, (info) => (info.isFolder ? 0 : info.size))],
  ['getShortFilename', 1, 1, 0, null, ifPresent(null, (info) => baseName(info.path))],
  [
    'getFileExtension',
    1,
    1,
    0,
    null,
    ifPresent(null, (info) => /[^/]\.([^./]+)$/.exec(info.path)?.[1] ?? ''),
  ],
  [
    'getParentFoldername',
    1,
    1,
    0,
    null,
    ifPresent(null, (info) => info.path.replace(/\/[^/]*$/, '') || '/'),
  ],
  [
    'getLastModifiedTime',
    2,
    2,
    0,
    null,
    ifPresent(null, (info, mask) => printDate(info.modified, mask ?? 'yyyy-MM-dd')),
  ],
  ['loadFileContent', 1, 2, 1, null, loadFileContent],
  ['appendToFile', 2, 2, 0, null, appendToFile],
  ['touch', 1, 1, 1, undefined, (path) => host.touch(path)],
  ['createFolder', 1, 1, 1, undefined, (path) => host.makeFolder(path)],
  [
    'deleteFile',
    1,
    1,
    1,
    undefined,
    ifPresent(undefined, (info) => (info.isFolder ? undefined : host.remove(info.path))),
  ],
  ['copyFile', 3, 3, 0, null, transferring('copyFile')],
  ['moveFile', 3, 3, 0, null, transferring('moveFile')],

  ['execProcess', 1, 1, 0, null, (command) => host.runCommand(command).replace(/[\r\n]/g, '')],
  ['sendMail', 5, 5, 0, null, (...values) => host.sendMail(...values)],
  ['fireToDB', 2, 2, 0, null, fireToDB],
]);
