- case: variables become typed fields, on a row of their own
  behaviour: kettle
  parameters: {DAY: 01/03/2026, AMOUNT: "0"}
  args: [-p, "AMOUNT=1.234,5"]
  steps:
    - get_variables:
        - {name: day, value: "${DAY}", type: date, format: dd/MM/yyyy}
        - {name: amount, value: "%%AMOUNT%%", type: number, format: "#,##0.#", decimal: ",", grouping: .}
        - {name: text, value: " $[41,42] ", trim: both}
        - {name: unset, value: "${NOWHERE}"}
        - {name: nothing, value: ""}
  expect:
    get_variables: [["2026-03-01T00:00:00Z", 1234.5, AB, "${NOWHERE}", null]]

- case: variables are added to each row, and to none of none
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [[a], [b]]}
    - get_variables: [{name: file, value: "${Internal.Step.Name}"}]
    - filter: n = 'z'
    - {get_variables: [{name: more, value: x}], name: after}
  expect:
    get_variables: [[a, get_variables], [b, get_variables]]
    after: []

- case: YAML reads the environment, and refuses a variable that is not set
  env: {REGION: north}
  steps:
    - get_variables: [{name: a, value: "${REGION}"}, {name: b, value: "${NOWHERE}"}]
  error: ["${NOWHERE}", field "b", -p NAME=VALUE]

- case: a second row cannot set a variable
  steps:
    - rows: {fields: [n], data: [[a], [b]]}
    - set_variables: [{name: N, field: n}]
  error: more than one row

- case: a job's variable needs a job
  steps:
    - rows: {fields: [n], data: [[a]]}
    - set_variables: [{name: N, field: n, scope: job}]
  error: no job runs this transformation

- case: system info tells arguments and facts of the run
  behaviour: kettle
  name: facts
  args: [first]
  steps:
    - system_info:
        - {name: a, type: argument_1}
        - {name: b, type: argument_2}
        - {name: name, type: transformation_name}
        - {name: from, type: range_start}
        - {name: rows, type: previous_rows}
        - {name: version, type: kettle_version}
  expect:
    system_info: [[first, null, facts, "1899-12-31T23:00:00Z", 0, 9.0.0.0-423]]
  expect_fields:
    system_info: a String, b String, name String, from Date, rows Integer, version String

- case: without a job there are no result rows
  behaviour: kettle
  steps:
    - rows_from_result: [{name: n, type: integer}]
    - write_text: out.csv
    - rows_to_result
  expect: {rows_to_result: []}

- case: the password in a URL is not logged
  files:
    in.csv: "u\npostgresql://me:hunter2@h/db\n"
  steps:
    - read_csv: in.csv
    - set_variables: [{name: TARGET, field: u}]
  expect_log: ["Set variable TARGET to value [***]"]
  expect_not_logged: [hunter2]
