- case: runs for each row, with a parameter from a field
  files: &echo
    echo.yaml: |
      decant: 1
      parameters: {P: none}
      steps:
        - rows_from_result
        - group: {aggregates: [{name: rows, function: count_rows}]}
        - get_variables: [{name: p, value: "${P}"}]
        - rows_to_result
  steps:
    - rows: {fields: [k], data: [[a], [b]]}
    - run_transformation: {file: echo.yaml, parameters: {name: P, field: k}}
  expect: {run_transformation: [[1, a], [1, b]]}

- case: groups by size, with the last row's parameter
  behaviour: kettle
  files: *echo
  steps:
    - rows: {fields: [k], data: [[a], [b], [c], [d], [e]]}
    - run_transformation:
        {file: echo.yaml, group_size: 2, parameters: {name: P, field: k}, rows_to: out, input_to: copy}
    - pass:
      name: out
    - pass:
      name: copy
  expect: {out: [[2, b], [2, d], [1, e]], copy: [[a], [b], [c], [d], [e]]}

- case: groups by a field
  files: *echo
  steps:
    - rows: {fields: [k], data: [[a], [a], [a], [a], [b], [a]]}
    - run_transformation: {file: echo.yaml, group_field: k, parameters: {name: P, field: k}}
  expect: {run_transformation: [[4, a], [1, b], [1, a]]}

- case: a failure that nothing handles fails the run, once the other rows have had their turn
  behaviour: kettle
  files: &picky
    picky.yaml: |
      decant: 1
      steps:
        - rows_from_result
        - select: {change: [{name: k, type: integer}]}
        - write_text: "${P}.csv"
  steps:
    - rows: {fields: [k], data: [[x], ["2"]]}
    - run_transformation: {file: picky.yaml, group_size: 1, parameters: {name: P, field: k}}
  error: [1 of 2 runs]
  expect_files: {x.csv: null, 2.csv: "k\n2\n"}

- case: a failure is data for a step that takes the results
  behaviour: kettle
  files: *picky
  steps:
    - rows: {fields: [k], data: [[x], ["2"]]}
    - run_transformation:
        file: picky.yaml
        group_size: 1
        parameters: {name: P, field: k}
        results_to: results
        result_field: ok
        errors_field: errors
    - select: [ok, errors]
      name: results
  expect: {results: [[false, 1], [true, 0]]}

- case: refuses a file that runs itself without end
  files:
    self.yaml: "decant: 1\nsteps:\n  - generate: 1\n  - run_transformation: self.yaml\n"
  steps:
    - generate: 1
    - run_transformation: self.yaml
  error: [more than 100 deep]
