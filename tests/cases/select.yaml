- case: reorders, renames and copies, and sorts the other fields by name
  behaviour: kettle
  steps:
    - rows: {fields: [z, b, a, Y], data: [["1", "2", "3", "4"]]}
    - select:
        fields: [B, {name: b, rename: copy}]
        keep_others: true
        remove: z
  expect_fields:
    select: b String, copy String, Y String, a String
  expect:
    select: [["2", "2", "4", "3"]]

- case: changes types by the given formats
  behaviour: kettle
  steps:
    - rows:
        fields: [day, amount, {name: n, type: integer}]
        data: [[22. Oktober 2015, "1.234,50", 7]]
    - select:
        change:
          - {name: day, type: date, format: d. MMMM yyyy, locale: de_DE, zone: Europe/Berlin}
          - {name: amount, type: decimal, format: "#,##0.00", decimal: ",", grouping: "."}
          - {name: n, rename: code, type: string, format: "000"}
  expect_fields:
    select: day Date, amount BigNumber, code String
  expect:
    select: [["2015-10-21T22:00:00Z", "1234.50", "007"]]

- case: Kettle keeps a mask across a change of type
  behaviour: kettle
  steps:
    - rows: {fields: {name: n, type: integer, format: "000"}, data: [7]}
    - select: {change: {name: n, type: number}}
    - {select: {change: {name: n, type: string}}, name: text}
  expect:
    text: [["007"]]

- case: a variable gives the new type its own mask
  behaviour: kettle
  args: [-p, KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS=Y]
  steps:
    - rows: {fields: {name: n, type: integer, format: "000"}, data: [7]}
    - select: {change: {name: n, type: number}}
    - {select: {change: {name: n, type: string}}, name: text}
  expect:
    text: [["7.0"]]

- case: a variable replaces Kettle's default format
  behaviour: kettle
  args: [-p, KETTLE_DEFAULT_DATE_FORMAT=dd.MM.yyyy]
  steps:
    - rows: {fields: day, data: [2.3.2015]}
    - select: {change: {name: day, type: date}}
    - {select: {change: {name: day, type: string}}, name: text}
  expect:
    select: [["2015-03-02T00:00:00Z"]]
    text: [[02.03.2015]]

- case: a new name that is taken gets a number
  behaviour: kettle
  steps:
    - rows: {fields: [a, b], data: [["1", "2"]]}
    - select: {change: {name: b, rename: a}}
  expect_fields:
    select: a String, a_1 String

- case: rejects a row once, as it came in, for its first bad field
  behaviour: kettle
  steps:
    - rows: {fields: [a, b], data: [["1", "2"], ["3", x], [y, z], ["5", "6"]]}
    - select: {change: [{name: a, type: integer}, {name: b, type: integer}]}
      on_error: {to: bad, fields_field: field, codes_field: code}
    - {pass: null, name: bad}
  expect:
    select: [[1, 2], [5, 6]]
    bad: [["3", x, b, SELECT001], [y, z, a, SELECT001]]

- case: lazy text passes through unread, until a change asks for its value
  behaviour: kettle
  files:
    in.csv: "a,b,c\n007,1.2345,1\nx,2,y\nx,2,3\n"
  steps:
    - read_csv:
        file: in.csv
        lazy: true
        fields:
          - {name: a, type: date, format: yyyy}
          - {name: b, type: number, format: "#.#"}
          - {name: c, type: integer, format: "#"}
    - select:
        fields: [c, b, {name: a, rename: first}]
        change: [{name: b, format: "0.00"}, {name: c, storage: normal}]
      on_error: bad
    - write_text: {file: out.csv}
    - {pass: null, name: bad}
  expect_files:
    out.csv: "c,b,first\n1,1.2345,007\n3,2.00,x\n"

- case: without an error hop a bad value ends the run
  steps:
    - rows: {fields: hired, data: [31/02/2015]}
    - select: {change: {name: hired, type: date, format: dd/MM/yyyy}}
  error: ['"31/02/2015" is not a date in the format dd/MM/yyyy', field "hired"]

- case: a field cannot be selected twice under one name
  steps:
    - rows: {fields: a, data: ["1"]}
    - select: [a, a]
  error: field "a" is listed twice
