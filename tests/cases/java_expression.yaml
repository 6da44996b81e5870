- case: finds each type, converts to another, and compares strings by value
  steps:
    - rows: {fields: [s, {name: n, type: integer}], data: [[a, 3], [null, 4]]}
    - java_expression:
        - {name: half, value: n / 2.0}
        - {name: is_a, value: s == "a"}
        - {name: text, value: n * 2, type: string}
        - {replace: s, value: 's == null ? "-" : s + half'}
  expect:
    java_expression: [[a1.5, 3, 1.5, true, "6"], ["-", 4, 2.0, false, "8"]]

- case: a null that is used rejects its row
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [ab, null]}
    - java_expression: [{name: n, value: s.length(), type: integer}]
      on_error: bad
    - {pass: null, name: bad}
  expect:
    java_expression: [[ab, 2]]
    bad: [[null, 'NullPointerException: "s" is null', n]]

- case: Kettle converts no result
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [a]}
    - java_expression: [{name: n, value: "1", type: number}]
  error: [the field has the type Number]
