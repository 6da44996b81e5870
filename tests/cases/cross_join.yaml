- case: the last input changes fastest, and Kettle exchanges the main input with the first
  behaviour: kettle
  steps:
    - {rows: {fields: [x], data: [a1, a2]}, name: a}
    - {rows: {fields: [x], data: [b1, b2]}, name: b}
    - {rows: {fields: [y], data: [c1]}, name: c}
    - {cross_join: , from: [a, b, c], name: plain}
    - {cross_join: {main: c}, from: [a, b, c], name: swapped}
  expect:
    plain: [[a1, b1, c1], [a1, b2, c1], [a2, b1, c1], [a2, b2, c1]]
    swapped: [[c1, b1, a1], [c1, b1, a2], [c1, b2, a1], [c1, b2, a2]]
  expect_fields:
    plain: x String, x_1 String, y String

- case: keeps the pairs that meet the condition, from disk too
  behaviour: kettle
  args: [--memory, "1"]
  steps:
    - {rows: {fields: [{name: n, type: integer}], data: [1, 5, 12, null]}, name: orders}
    - rows:
        fields: [band, {name: low, type: integer}, {name: high, type: integer}]
        data: [[small, 0, 5], [mid, 5, 10], [any, 0, 11]]
      name: bands
    - {cross_join: n >= low and n < high, from: [orders, bands]}
  expect:
    cross_join: [[1, small, 0, 5], [1, any, 0, 11], [5, mid, 5, 10], [5, any, 0, 11]]

- case: an input without rows gives no rows, and a single input is only filtered
  steps:
    - {rows: {fields: [x], data: [a, b]}, name: some}
    - {rows: {fields: [y], data: []}, name: none}
    - {cross_join: , from: [some, none], name: empty}
    - {cross_join: x = 'b', from: some, name: alone}
  expect:
    empty: []
    alone: [[b]]

- case: a stream meets its own total
  steps:
    - generate: {count: 3}
    - {sequence: n, name: numbers}
    - group: {aggregates: {name: total, function: sum, field: n}}
    - {cross_join: , from: [numbers, group]}
  expect:
    cross_join: [[1, 6], [2, 6], [3, 6]]

- case: names a field that the condition misspells
  steps:
    - {rows: {fields: [left], data: [a]}, name: a}
    - {rows: {fields: [right], data: [a]}, name: b}
    - {cross_join: left = rigth, from: [a, b]}
  error: did you mean "right"?
