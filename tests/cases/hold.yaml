- case: passes all rows in order, from disk too, or only the last
  behaviour: kettle
  args: [--memory, "1"]
  steps:
    - rows: {fields: [v], data: [a, b, c, d]}
    - hold:
    - {hold: {last_only: true}, name: last}
  expect:
    hold: [[a], [b], [c], [d]]
    last: [[d]]

- case: gathers rows with different fields
  steps:
    - {rows: {fields: [v], data: [a]}, name: one}
    - {rows: {fields: [{name: n, type: integer}, w], data: [[1, b]]}, name: two}
    - {hold: , from: [one, two]}
  expect_unordered:
    hold: [[a], [1, b]]
