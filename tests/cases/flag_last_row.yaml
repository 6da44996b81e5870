- case: is true in the last row only
  behaviour: kettle
  steps:
    - rows: {fields: [v], data: [a, b, c, d]}
    - flag_last_row:
  expect:
    flag_last_row: [[a, false], [b, false], [c, false], [d, true]]
