- case: reads every type, and keeps an empty string apart from NULL
  steps:
    - rows:
        fields:
          - text
          - {name: whole, type: integer}
          - {name: real, type: number}
          - {name: exact, type: decimal}
          - {name: day, type: date}
          - {name: flag, type: boolean}
        data:
          - ["007", -1, 1.5, 1.50, 2020-02-29, true]
          - ["", null, null, null, null, null]
          - [null, 2, 0, 0, 2020-03-01T01:02:03, no]
  expect:
    rows:
      - ["007", -1, 1.5, "1.50", "2020-02-29T00:00:00Z", true]
      - ["", null, null, null, null, null]
      - [null, 2, 0, "0", "2020-03-01T01:02:03Z", false]
  expect_fields:
    rows: text String, whole Integer, real Number, exact BigNumber, day Date, flag Boolean

- case: reads by masks and symbols, and takes an empty cell for NULL as Kettle does
  behaviour: kettle
  steps:
    - rows:
        fields:
          - text
          - {name: amount, type: number, format: "#,##0.00", decimal: ",", grouping: "."}
          - {name: day, type: date, format: dd/MM/yyyy}
          - {name: blank, empty_string: true}
        data:
          - ["", "1.234,50", 31/01/2020, x]
          - [a, null, null, null]
  expect:
    rows: [[null, 1234.5, "2020-01-31T00:00:00Z", ""], [a, null, null, ""]]

- case: a row of one field may be a bare value
  steps:
    - rows: {fields: word, data: [a, null, b]}
  expect:
    rows: [[a], [null], [b]]

- case: names a value that does not convert
  steps:
    - rows: {fields: {name: id, type: integer}, data: [1, two]}
  error: ['"two" is not an integer', id]

- case: refuses a row with too many values
  steps:
    - rows: {fields: [a, b], data: [[1, 2, 3]]}
  error: a row has 3 values for 2 fields
