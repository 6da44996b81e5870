- case: writes a line for each row, and passes it on
  steps:
    - rows: {fields: [id, note, other], data: [[a, x, p], [b, null, q]]}
    - log: {message: Seen, fields: [note, id]}
  expect:
    log: [[a, x, p], [b, null, q]]
  expect_log: ["Seen: note = x, id = a\n", "Seen: note = null, id = b\n"]

- case: writes Kettle's block for each row up to the limit, by the field's mask
  behaviour: kettle
  steps:
    - rows: {fields: {name: n, type: integer, format: "000"}, data: [1, 2, 3]}
    - log: {limit: 2, level: minimal}
  expect:
    log: [[1], [2], [3]]
  expect_log: ["------------> Linenr 2------------------------------", "n = 002"]
  expect_not_logged: "n = 003"

- case: leaves out the names, and rows above the run's level
  steps:
    - rows: {fields: [a, b], data: [[x, z]]}
    - log: {message: Shown, names: false}
    - log: {message: Hidden, level: debug}
  expect_log: "Shown: x, z"
  expect_not_logged: Hidden

- case: refuses a field that is not there
  steps:
    - rows: {fields: name, data: [a]}
    - log: {fields: nmae}
  error: did you mean "name"
