- case: repeats its row
  behaviour: kettle
  args: [-p, COUNT=4]
  steps:
    - generate:
        count: ${COUNT}
        fields:
          - {name: day, type: date, format: yyyyMMdd, value: "20200131"}
          - {name: nothing, type: integer}
          - {name: blank, empty_string: true}
          - {name: literal, value: "${COUNT}"}
  expect:
    generate:
      - &row ["2020-01-31T00:00:00Z", null, "", "${COUNT}"]
      - *row
      - *row
      - *row

- case: gives rows without fields
  steps:
    - generate: 2
    - constants: {fields: {name: a, value: x}}
  expect:
    constants: [[x], [x]]

- case: goes on without end, after the two time fields
  steps:
    - generate:
        forever: true
        interval_ms: 1
        time_field: now
        previous_time_field: before
        fields: {name: word, value: tick}
    - abort: {threshold: 2, mode: stop_sources}
  expect_fields:
    generate: now Date, before Date, word String
  expect_log: row 3 caused it

- case: refuses a count that is not a number
  steps:
    - generate: many
  error: the number of rows
