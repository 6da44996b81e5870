- case: joins three inputs, the first one's rows changing fastest
  behaviour: kettle
  steps:
    - {rows: {fields: [k, v], data: [[1, a1], [2, a2], [2, a3], [4, a4]]}, name: a}
    - {rows: {fields: [id, v], data: [[2, b1], [2, b2], [3, b3]]}, name: b}
    - {rows: {fields: [k], data: [1, 2, 5]}, name: c}
    - {multiway_join: {inputs: [a, b, c], keys: [[k], [id], [k]]}, name: inner}
    - {multiway_join: {inputs: [a, b, c], keys: [[k], [id], [k]], type: full}, name: full}
  expect:
    inner:
      - &one ["2", a2, "2", b1, "2"]
      - &two ["2", a3, "2", b1, "2"]
      - &three ["2", a2, "2", b2, "2"]
      - &four ["2", a3, "2", b2, "2"]
    full:
      - ["1", a1, null, null, "1"]
      - *one
      - *two
      - *three
      - *four
      - [null, null, "3", b3, null]
      - ["4", a4, null, null, null]
      - [null, null, null, null, "5"]
  expect_fields:
    inner: k String, v String, id String, v_1 String, k_1 String

- case: compares an Integer with a Number, and takes an empty input
  steps:
    - {rows: {fields: [{name: k, type: integer}], data: [1, 2]}, name: a}
    - {rows: {fields: [{name: k, type: number}], data: [1.5, 2]}, name: b}
    - {rows: {fields: [{name: k, type: integer}], data: []}, name: c}
    - multiway_join: {inputs: [a, b, c], keys: k, type: full}
  expect:
    multiway_join: [[1, null, null], [null, 1.5, null], [2, 2.0, null]]
