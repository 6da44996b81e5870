- case: fills the named fields, and leaves an empty string
  steps:
    - rows:
        fields: [s, {name: n, type: integer}, {name: d, type: date}]
        data: [[null, null, null], ["", 2, 2020-01-01]]
    - if_null:
        - {name: s, value: none}
        - {name: n, value: -1}
        - {name: d, value: 31/12/1999, format: dd/MM/yyyy}
  expect:
    if_null: [[none, -1, "1999-12-31T00:00:00Z"], ["", 2, "2020-01-01T00:00:00Z"]]

- case: fills by type, and then all
  behaviour: kettle
  steps:
    - rows: {fields: [s, {name: n, type: number}, {name: i, type: integer}], data: [[null, null, null]]}
    - if_null: {types: [{type: number, value: 1.5}, {type: string, empty_string: true}]}
      name: types
    - if_null: {value: "7", apply_to: all, fields: [{name: s, value: unused}]}
  expect:
    types: [["", 1.5, null]]
    if_null: [["7", 1.5, 7]]

- case: a value that does not convert harms only the rows that need it
  behaviour: kettle
  steps:
    - rows: {fields: [s, {name: n, type: integer}], data: [[null, 1], [a, null]]}
    - if_null: {value: "?"}
      on_error: bad
    - {pass: null, name: bad}
  expect:
    if_null: [["?", 1]]

- case: refuses two kinds of rule at once
  steps:
    - rows: {fields: s, data: [a]}
    - if_null: {value: x, fields: [{name: s, value: y}]}
  error: [only one of]
