// Kettle 2's Row, which is `row` in compatibility mode.

const { JavaObject, describeClass, javaString } = require('java_object');

class Row extends JavaObject {
  constructor(values) {
    super();
    this.$values = values;
  }
  $text() {
    return `[${this.$values.map((value) => `${value.$name}=${value}`).join(', ')}]`;
  }
  $read(name, otherwise, getter) {
    const value = this.searchValue(name);
    return value === null ? otherwise : value[getter]();
  }
  size() {
    return this.$values.length;
  }
  getValue(index) {
    return this.$values[index];
  }
  getFieldNames() {
    return this.$values.map((value) => value.getName());
  }
  searchValueIndex(name) {
    return this.$values.findIndex((value) => value.$name.equalsIgnoreCase(name));
  }
  searchValue(name) {
    return this.$values[this.searchValueIndex(name)] ?? null;
  }
  getString(name, otherwise) {
    return this.$read(name, javaString(otherwise), 'getString');
  }
  getInteger(name, otherwise) {
    return this.$read(name, otherwise, 'getInteger');
  }
  getNumber(name, otherwise) {
    return this.$read(name, otherwise, 'getNumber');
  }
  getBoolean(name, otherwise) {
    return this.$read(name, otherwise, 'getBoolean');
  }
  getDate(name, otherwise) {
    return this.$read(name, otherwise, 'getDate');
  }
  Clone() {
    return new Row(this.$values.map((value) => value.clone()));
  }
}
describeClass('org.pentaho.di.compatibility.Row', Row);

exports.Row = Row;
