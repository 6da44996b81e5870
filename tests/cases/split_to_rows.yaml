- case: keeps empty parts, splits NULL as an empty text, and can number straight through
  behaviour: kettle
  steps:
    - rows: {fields: [t], data: ["a||b|", null]}
    - split_to_rows: {field: t, separator: "|", number: true, restart: false}
  expect:
    split_to_rows:
      - ["a||b|", a, 1]
      - ["a||b|", "", 2]
      - ["a||b|", b, 3]
      - ["a||b|", "", 4]
      - [null, "", 5]

- case: splits by a regular expression, and keeps NULL
  steps:
    - rows: {fields: [t], data: ["a, b;c", null]}
    - split_to_rows: {field: t, separator: "[,;] *", regex: true, number: true}
  expect:
    split_to_rows: [["a, b;c", a, 1], ["a, b;c", b, 2], ["a, b;c", c, 3], [null, null, 1]]

- case: a blank is a separator like any other
  behaviour: kettle
  steps:
    - rows: {fields: [t], data: [a b]}
    - split_to_rows: {field: t, separator: " "}
  expect:
    split_to_rows: [[a b, a], [a b, b]]
