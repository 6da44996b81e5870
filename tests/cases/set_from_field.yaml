- case: sets fields in order
  behaviour: kettle
  steps:
    - rows: {fields: [a, b, c], data: [[x, y, z], [x, null, z]]}
    - set_from_field: [{name: a, from: b}, {name: c, from: a}]
  expect:
    set_from_field: [[y, y, y], [null, null, null]]

- case: refuses fields of two types
  steps:
    - rows: {fields: [a, {name: n, type: integer}], data: [[x, 1]]}
    - set_from_field: [{name: a, from: n}]
  error: ['"n" has the type Integer']
