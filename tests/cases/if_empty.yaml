- case: gives a row of NULLs only when none arrives
  behaviour: kettle
  steps:
    - rows: {fields: [v, {name: n, type: integer}], data: [[a, 1]]}
    - {if_empty: , name: some}
    - {filter: n > 1, from: rows}
    - {if_empty: , name: none}
  expect:
    some: []
    none: [[null, null]]

- case: a file before it is undone by a failure, though an Abort follows
  steps:
    - rows: {fields: [v], data: [a]}
    - write_text: out.csv
    - if_empty:
    - {abort: , name: no rows}
    - {wait_for_steps: write_text, from: rows}
    - {abort: , name: fails}
  error: fails
  expect_files:
    out.csv: null
