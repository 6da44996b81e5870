- case: keeps numbers and ranges, in the order of the input
  steps:
    - rows: {fields: [v], data: [a, b, c, d, e, f]}
    - pick_rows: {rows: "6, 2..4, 3, 90", number_field: n}
  expect:
    pick_rows: [[b, 2], [c, 3], [d, 4], [f, 6]]

- case: Kettle passes over a part with a blank
  behaviour: kettle
  steps:
    - rows: {fields: [v], data: [a, b]}
    - pick_rows: "1, 2"
  expect:
    pick_rows: [[a]]
  expect_log: picks no row

- case: refuses what is no range
  steps:
    - rows: {fields: [v], data: [a]}
    - pick_rows: 1-3
  error: nor a range
