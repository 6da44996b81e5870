// Kettle's descriptions of fields and rows, and the log and variables of a step or job.

const { JavaObject, describeClass, exception, javaString, publishStatics } = require('java_object');
const { writerOf } = require('cells');

const TYPE_NUMBERS = {
  Number: 1,
  String: 2,
  Date: 3,
  Boolean: 4,
  Integer: 5,
  BigNumber: 6,
  Binary: 8,
  Timestamp: 9,
};
publishStatics(
  'org.pentaho.di.core.row.ValueMetaInterface',
  Object.fromEntries(
    Object.entries(TYPE_NUMBERS).map(([name, number]) => [`TYPE_${name.toUpperCase()}`, number]),
  ),
);

class ValueMeta extends JavaObject {
  constructor(field) {
    super();
    this.$field = field;
  }
  /** By the field's own mask. */
  $convert(value, type) {
    const cell = writerOf(this.$field.type)(value ?? null);
    const converted = cell === null ? null : host.convertCell(this.$field, cell, type);
    return require('cells').rowReader([{ type }])([converted])[0];
  }
  $text() {
    return `${this.$field.name} ${this.$field.type}`;
  }
  getName() {
    return javaString(this.$field.name);
  }
  getType() {
    return TYPE_NUMBERS[this.$field.type];
  }
  getTypeDesc() {
    return javaString(this.$field.type);
  }
  getLength() {
    return this.$field.length;
  }
  getPrecision() {
    return this.$field.precision;
  }
  getConversionMask() {
    return javaString(this.$field.mask || null);
  }
  isNumeric() {
    return this.isInteger() || this.isNumber() || this.isBigNumber();
  }
  isNull(value) {
    return value === null || (host.emptyIsNull && this.isString() && `${value}` === '');
  }
}

class RowMeta extends JavaObject {
  constructor(fields) {
    super();
    this.$metas = fields.map((field) => new ValueMeta(field));
    this.$indexes = new Map(
      fields.map((field, index) => [field.name.toLowerCase(), index]).reverse(),
    );
  }
  $text() {
    return this.$metas.map((meta) => `[${meta}]`).join(', ');
  }
  /** Of a field given by index, or by name and a value for NULL. */
  $get(row, which, otherwise, type) {
    const index = typeof which === 'number' ? which : this.indexOfValue(which);
    if (!this.$metas[index])
      throw exception('KettleValueException', `the row has no field "${which}"`);
    return (
      this.$metas[index].$convert(row[index], type) ??
      (type === 'String' ? javaString(otherwise) : (otherwise ?? null))
    );
  }
  size() {
    return this.$metas.length;
  }
  getValueMeta(index) {
    return this.$metas[index] ?? null;
  }
  getValueMetaList() {
    return new (require('java_collections').ArrayList)(this.$metas);
  }
  getFieldNames() {
    return this.$metas.map((meta) => meta.getName());
  }
  indexOfValue(name) {
    return this.$indexes.get(`${name}`.toLowerCase()) ?? -1;
  }
  searchValueMeta(name) {
    return this.getValueMeta(this.indexOfValue(name));
  }
  isNull(row, index) {
    return this.$metas[index].isNull(row[index]);
  }
}

/** A result row. */
class RowMetaAndData extends JavaObject {
  constructor(meta, data, place) {
    super();
    Object.assign(this, { $meta: meta, $data: data, $place: place });
  }
  $text() {
    return this.$data
      .map((value, index) => `[${this.$meta.$get(this.$data, index, null, 'String')}]`)
      .join(', ');
  }
  size() {
    return this.$meta.size();
  }
  getRowMeta() {
    return this.$meta;
  }
  getValueMeta(index) {
    return this.$meta.getValueMeta(index);
  }
  getData() {
    return this.$data;
  }
}

for (const type of ['String', 'Integer', 'Number', 'BigNumber', 'Date', 'Boolean', 'Binary']) {
  ValueMeta.prototype[`is${type}`] = function isOfType() {
    return this.$field.type === type;
  };
  ValueMeta.prototype[`get${type}`] = function get(value) {
    return this.$convert(value, type);
  };
  RowMeta.prototype[`get${type}`] = function get(row, which, otherwise) {
    return this.$get(row, which, otherwise, type);
  };
  RowMetaAndData.prototype[`get${type}`] = function get(which, ...otherwise) {
    const value = this.$meta.$get(this.$data, which, otherwise[0], type);
    // With a value for NULL these return a plain long, double or boolean.
    return otherwise.length > 0 && value?.$value !== undefined && type !== 'String'
      ? value.$value
      : value;
  };
}
describeClass('org.pentaho.di.core.row.ValueMeta', ValueMeta);
describeClass('org.pentaho.di.core.row.RowMeta', RowMeta);
describeClass('org.pentaho.di.core.RowMetaAndData', RowMetaAndData);

/** What steps, entries, transformations and jobs can all do. `$scope` is how far variables reach. */
class Surroundings extends JavaObject {
  constructor(name, scope) {
    super();
    Object.assign(this, { $title: name, $scope: scope });
  }
  $text() {
    return this.$title;
  }
  getName() {
    return javaString(this.$title);
  }
  getVariable(name, otherwise) {
    return javaString(host.variable(name) ?? otherwise?.toString().valueOf());
  }
  getParameterValue(name) {
    return this.getVariable(name);
  }
  setVariable(name, value) {
    host.setVariable(name, value ?? '', this.$scope);
  }
  environmentSubstitute(text) {
    return text === null ? null : javaString(host.resolve(text));
  }
  getLogChannel() {
    return this;
  }
}
for (const level of ['Error', 'Minimal', 'Basic', 'Detailed', 'Debug', 'Rowlevel']) {
  Surroundings.prototype[`log${level}`] = (text) => host.log(level, text);
}
describeClass('org.pentaho.di.core.variables.VariableSpace', Surroundings);

Object.assign(exports, { RowMeta, RowMetaAndData, Surroundings, TYPE_NUMBERS });
