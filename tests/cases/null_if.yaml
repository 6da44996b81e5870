- case: compares in the field's type
  behaviour: kettle
  steps:
    - rows:
        fields: [s, {name: n, type: decimal}, {name: d, type: date, format: dd/MM/yyyy}]
        data: [[n/a, "0.00", 01/01/1900], [N/A, "1.0", 02/01/1900], [null, null, null]]
    - null_if: [{name: s, value: n/a}, {name: n, value: 0}, {name: d, value: 01/01/1900}]
  expect:
    null_if: [[null, null, null], [N/A, "1.0", "1900-01-02T00:00:00Z"], [null, null, null]]

- case: turns the empty string into NULL
  steps:
    - rows: {fields: s, data: ["", a]}
    - null_if: [{name: s, value: ""}]
  expect:
    null_if: [[null], [a]]

- case: refuses a value that the field cannot hold
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1]}
    - null_if: [{name: n, value: none}]
  error: ['"none"']
