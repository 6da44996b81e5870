- case: counts as Kettle does, a copied row once for each hop
  behaviour: kettle
  steps:
    - rows: {fields: [v], data: [a, b, c]}
    - filter: v > 'a'
    - {pass: , from: rows}
    - step_metrics: {steps: [rows, filter, {name: gone, required: false}], milliseconds_field: ""}
  expect:
    step_metrics: [[rows, DataGrid, 0, 0, 0, 0, 6, 0], [filter, FilterRows, 0, 0, 3, 0, 2, 0]]

- case: gives a row for each copy
  steps:
    - rows: {fields: [v], data: [a, b, c]}
    - {pass: , copies: 2}
    - step_metrics: {steps: pass, milliseconds_field: "", type_field: ""}
  expect:
    step_metrics: [[pass, 0, 0, 2, 0, 2, 0], [pass, 0, 0, 1, 0, 1, 0]]
