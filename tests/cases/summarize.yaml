- case: skips NULLs
  steps:
    - rows: {fields: [{name: n, type: integer}], data: [null, 4, 1, 7, null]}
    - summarize:
        fields:
          - {field: n, function: sum}
          - {field: n, function: average}
          - {field: n, function: count}
          - {field: n, function: min}
          - {field: n, function: max}
          - {field: n, function: first}
          - {field: n, function: last}
          - {field: n, function: last_row}
  expect:
    summarize: [[12.0, 4.0, 3.0, 1, 7, 4, 7, null]]

- case: Kettle has the least and the greatest the wrong way round
  behaviour: kettle
  steps:
    - rows: {fields: [{name: n, type: integer}], data: [4, 1, 7]}
    - summarize: [{field: n, function: min, name: min}, {field: n, function: max, name: max}]
  expect:
    summarize: [[7, 1]]

- case: gives a row for no rows
  steps:
    - rows: {fields: [{name: n, type: integer}], data: []}
    - summarize: [{field: n, function: count}, {field: n, function: max}]
  expect:
    summarize: [[0.0, null]]
