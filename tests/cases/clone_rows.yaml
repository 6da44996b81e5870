- case: follows each row with as many clones as a field says
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [2, 0, -1]}
    - clone_rows: {from_field: true, clones_field: n, flag: true, number: true}
  expect:
    clone_rows: [["2", false, 0], ["2", true, 1], ["2", true, 2], ["0", false, 0], ["-1", false, 0]]

- case: makes one clone by default
  steps:
    - rows: {fields: [k], data: [a, b]}
    - clone_rows:
  expect:
    clone_rows: [[a], [a], [b], [b]]

- case: refuses NULL for the number of clones
  steps:
    - rows: {fields: [n], data: [[null]]}
    - clone_rows: {clones_field: n}
  error: the number of clones is NULL
