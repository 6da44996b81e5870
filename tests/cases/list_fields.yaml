- case: describes each field, and counts the rows
  behaviour: kettle
  steps:
    - rows: {fields: [{name: k, length: 8}, {name: n, type: integer}], data: [[a, 1], [b, 2]]}
    - list_fields: {count: true}
  expect:
    list_fields: [[1, k, null, String, 8, -1, rows, 2], [2, n, null, Integer, -1, 0, rows, 2]]

- case: Kettle describes nothing without a row
  behaviour: kettle
  steps:
    - rows: {fields: [k], data: []}
    - list_fields:
  expect:
    list_fields: []
