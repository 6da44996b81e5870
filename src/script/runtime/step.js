// What a step's scripts have beyond other scripts. ../row_script.cpp calls the exports.

const { define, describeClass, javaString } = require('java_object');
const { readerOf, rowReader, rowWriter, writerOf } = require('cells');
const { RowMeta, Surroundings } = require('row_meta');
const { trackMatches } = require('globals');

let settings;
let inputMeta;
let outputMeta;
let readRow;
let writeRow;
let Value;
/** Of the carried fields: the cells that came in, and what the script was given for them. */
let cells = [];
let given = [];
let row = [];

class Transformation extends Surroundings {
  getTransMeta() {
    return this;
  }
  getFilename() {
    return javaString(host.documentFile);
  }
}
describeClass('org.pentaho.di.trans.Trans', Transformation);

class Step extends Surroundings {
  getStepname() {
    return this.getName();
  }
  getCopy() {
    return settings.copy;
  }
  getTrans() {
    return new Transformation(host.documentName, 't');
  }
  getTransMeta() {
    return this.getTrans();
  }
  getInputRowMeta() {
    return inputMeta;
  }
  getOutputRowMeta() {
    return outputMeta;
  }
  getLinesRead() {
    return host.rowCounts().r;
  }
  getLinesWritten() {
    return host.rowCounts().w;
  }
  getLinesRejected() {
    return host.rowCounts().e;
  }
  putRow(meta, values) {
    host.putRow(writeRow(values, given, cells));
  }
  putError(meta, values, count, description, field, code) {
    host.putError(
      rowWriter(settings.input)(values),
      Number(count),
      description ?? '',
      field ?? '',
      code ?? '',
    );
  }
}
describeClass('org.pentaho.di.trans.step.BaseStep', Step);

function createRowCopy(size) {
  const values = settings.compatible ? readRow(cells) : row;
  const copy = [];
  for (let i = 0, count = Math.round(size); i < count; i++) copy[i] = values[i] ?? null;
  return copy;
}

function LoadScriptFromTab(...names) {
  for (const name of names) {
    if (name in settings.tabs) host.runScript(name, settings.tabs[name]);
    else host.log('Basic', `There is no script "${name}" to load.`);
  }
}

exports.functions = {
  createRowCopy,
  LoadScriptFromTab,
  getInputRowMeta: () => inputMeta,
  getOutputRowMeta: () => outputMeta,
  getProcessCount: (kind) => host.rowCounts()[`${kind}`.toLowerCase()] ?? 0,
  putRow: (values) => host.putRow(writeRow(values, given, cells)),
};

exports.setUp = (chosen) => {
  settings = chosen;
  inputMeta = new RowMeta(settings.input);
  outputMeta = new RowMeta(settings.output);
  if (settings.wholeRows) readRow = rowReader(settings.input);
  writeRow = rowWriter(settings.output, settings.input);
  if (settings.tracksMatches) trackMatches();
  define(globalThis, {
    ...exports.functions,
    _step_: new Step(host.name, 't'),
    _TransformationName_: host.documentName,
    rowMeta: inputMeta,
    CONTINUE_TRANSFORMATION: 0,
    SKIP_TRANSFORMATION: 1,
    ABORT_TRANSFORMATION: -1,
    ERROR_TRANSFORMATION: -2,
  });
};

exports.beginRow = (carried) => {
  cells = carried;
  if (!settings.compatible) {
    given = readRow(cells);
    row = given.slice();
    globalThis.row = row;
    return;
  }
  Value ??= require('value').Value;
  const { carried: fields, input, named } = settings;
  row = [];
  for (let i = 0; i < fields.length; i++) row[fields[i]] = new Value(input[fields[i]], cells[i]);
  if (settings.wholeRows) globalThis.row = new (require('value_row').Row)(row);
  for (let i = 0; i < named.length; i++) globalThis[input[named[i]].name] = row[named[i]];
};

/** The cells of the carried fields, with what the script did to them. */
exports.endRow = () => {
  const { carried, compatible, input, returned } = settings;
  const result = cells.slice();
  for (let i = 0, count = carried.length; i < count; i++) {
    if ((!compatible && row[i] === given[i]) || !returned[i]) continue;
    const { type } = input[carried[i]];
    result[i] = compatible ? row[carried[i]].$as(type) : writerOf(type)(row[i] ?? null);
  }
  return result;
};

Object.assign(exports, { readerOf, writerOf });
