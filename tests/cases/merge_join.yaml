- case: pairs equal keys, NULLs too, in each kind of join
  behaviour: kettle
  steps:
    - rows: {fields: [k, v], data: [[null, l0], [a, l1], [b, l2], [b, l3], [d, l4]]}
      name: one
    - rows: {fields: [key, v], data: [[null, r0], [b, r1], [b, r2], [c, r3], [e, r4]]}
      name: two
    - merge_join: {left: one, right: two, keys: k, right_keys: key}
      name: inner
    - merge_join: {left: one, right: two, keys: k, right_keys: key, type: left}
      name: left
    - merge_join: {left: one, right: two, keys: k, right_keys: key, type: right}
      name: right
    - merge_join: {left: one, right: two, keys: k, right_keys: key, type: full}
      name: full
  expect:
    inner:
      - &nulls [null, l0, null, r0]
      - &b1 [b, l2, b, r1]
      - &b2 [b, l2, b, r2]
      - &b3 [b, l3, b, r1]
      - &b4 [b, l3, b, r2]
    left: [*nulls, &a [a, l1, null, null], *b1, *b2, *b3, *b4, &d [d, l4, null, null]]
    right: [*nulls, *b1, *b2, *b3, *b4, &c [null, null, c, r3], &e [null, null, e, r4]]
    full: [*nulls, *a, *b1, *b2, *b3, *b4, *c, *d, *e]
  expect_fields:
    inner: k String, v String, key String, v_1 String

- case: follows the order that the sorts set, and compares an Integer with a Number
  steps:
    - rows: {fields: {name: k, type: integer}, data: [1, 2, 3]}
    - sort: [{name: k, descending: true}]
    - rows: {fields: {name: k, type: number}, data: [1, 2.4, 3]}
    - sort: [{name: k, descending: true}]
    - merge_join: {left: sort, right: sort 2, keys: k}
  expect:
    merge_join: [[3, 3], [1, 1]]

- case: keeps the left rows when the right side is empty
  behaviour: kettle
  steps:
    - rows: {fields: k, data: [a]}
    - rows: {fields: [k, v]}
    - merge_join: {left: rows, right: rows 2, keys: k, type: left}
  expect:
    merge_join: [[a, null, null]]

- case: misses matches in unsorted input as Kettle does
  behaviour: kettle
  steps:
    - rows: {fields: k, data: [b, a]}
    - rows: {fields: k, data: [a, b]}
    - merge_join: {left: rows, right: rows 2, keys: k}
  expect:
    merge_join: [[b, b]]

- case: refuses unsorted input, even after the other side has ended
  steps:
    - rows: {fields: k, data: [a]}
    - rows: {fields: k, data: [b, c, d, a]}
      name: prices
    - merge_join: {left: rows, right: prices, keys: k}
  error: 'the input from "prices" is not sorted: row 4 has "a" after "d"'

- case: refuses keys that sort differently
  steps:
    - rows: {fields: k, data: ["1"]}
    - rows: {fields: {name: k, type: integer}, data: [1]}
    - merge_join: {left: rows, right: rows 2, keys: k}
  error: do not sort alike

- case: spills a key that has very many rows
  args: [--memory, 64K]
  steps:
    - rows: {fields: [k, side], data: [[a, x], [a, z]]}
    - generate: {count: 6000, fields: {name: k, value: a}}
    - sequence: id
    - merge_join: {left: rows, right: sequence, keys: k}
    - group_sorted:
        by: side
        aggregates:
          - {name: total, function: sum, field: id}
          - {name: last, function: last, field: id}
  expect:
    group_sorted: [[x, 18003000, 6000], [z, 18003000, 6000]]
