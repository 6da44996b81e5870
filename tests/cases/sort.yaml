- case: sorts by several keys, stably, with NULL first going up and last going down
  behaviour: kettle
  steps:
    - rows:
        fields: [a, {name: b, type: integer}, seen]
        data: [[x, 1, p], [null, 5, q], [x, null, r], [x, 10, s], [X, -2, t], [x, 1, u]]
    - sort: [a, {name: b, descending: true}]
  expect:
    sort: [[null, 5, q], [X, -2, t], [x, 10, s], [x, 1, p], [x, 1, u], [x, null, r]]

- case: keeps the first of the rows that are equal in any letter case
  behaviour: kettle
  steps:
    - rows: {fields: word, data: [b, A, B, a, c]}
    - sort: {by: {name: word, ignore_case: true}, unique: true}
  expect:
    sort: [[A], [b], [c]]

- case: collates to a strength
  behaviour: kettle
  steps:
    - rows: {fields: word, data: [f, é, E, d]}
    - sort: [{name: word, collate: true, strength: 0}]
  expect:
    sort: [[d], [é], [E], [f]]

- case: sorts each stretch of a presorted field by itself
  steps:
    - rows: {fields: [a, b], data: [[z, "2"], [z, "1"], [m, "3"], [c, "2"], [c, "1"], [c, "1"]]}
    - sort: {by: [{name: a, presorted: true}, b], unique: true}
  expect:
    sort: [[z, "1"], [z, "2"], [m, "3"], [c, "1"], [c, "2"]]

- case: joins a stretch of one row to the next one, as Kettle does
  behaviour: kettle
  steps:
    - rows: {fields: [a, b], data: [[z, "2"], [z, "1"], [m, "3"], [c, "2"], [c, "1"]]}
    - sort: [{name: a, presorted: true}, b]
  expect:
    sort: [[z, "1"], [z, "2"], [c, "1"], [c, "2"], [m, "3"]]

- case: stays stable and unique when it spills
  args: [--memory, 64K]
  steps:
    - generate: 5000
    - sequence: id
    - sequence: {field: key, start: 3, increment: -1, max: 1}
    - sort: {by: key, unique: true}
  expect:
    sort: [[3, 1], [2, 2], [1, 3]]

- case: says so when it cannot spill to its folder
  args: [--memory, 64K]
  steps:
    - generate: 5000
    - sequence: id
    - sort: {by: id, temp_folder: missing}
  error: [cannot make a temporary file, missing]

- case: gives no rows for none
  steps:
    - rows: {fields: a}
    - sort: a
  expect:
    sort: []
