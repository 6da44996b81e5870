- case: runs a job for each group, with the first row's parameter, and names its result rows
  behaviour: kettle
  files:
    job.yaml: |
      decant: 1
      parameters: {P: none}
      entries:
        - transformation: echo.yaml
    echo.yaml: |
      decant: 1
      steps:
        - rows_from_result
        - get_variables: [{name: p, value: "${P}"}]
        - rows_to_result
  steps:
    - rows: {fields: [k], data: [[a], [b], [c]]}
    - run_job:
        file: job.yaml
        group_size: 2
        parameters: {name: P, field: k}
        rows_to: out
        row_fields: [key, first]
    - pass:
      name: out
  expect: {out: [[a, a], [b, a], [c, c]]}
  expect_fields: {out: "key String, first String"}
