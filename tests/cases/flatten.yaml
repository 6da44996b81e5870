- case: takes the other fields from the last row, and fills a short row with NULL
  behaviour: kettle
  steps:
    - rows: {fields: [v, n], data: [[a, 1], [b, 2], [c, 3], [d, 4], [e, 5]]}
    - flatten: {field: v, into: [one, two]}
  expect:
    flatten: [["2", a, b], ["4", c, d], ["5", e, null]]
