- case: matches whole values and converts the groups
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [ab-12, AB, "ab-1 ", null]}
    - regex:
        field: s
        pattern: '([a-z]+)(?:-(\d+))?'
        ignore_case: true
        as: ok
        groups: [word, {name: n, type: integer, default: 0}]
  expect:
    regex:
      - [ab-12, true, ab, 12]
      - [AB, true, AB, 0]
      - ["ab-1 ", false, null, 0]
      - [null, false, null, null]

- case: an overwritten field keeps its value where nothing matches
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [<a>, b]}
    - regex: {field: s, pattern: <(.*)>, groups: [s], overwrite: true}
  expect:
    regex: [[a], [b]]

- case: needs a field for each group
  steps:
    - rows: {fields: s, data: [a]}
    - regex: {field: s, pattern: (a)(b), groups: [x]}
  error: [the pattern has 2 groups]

- case: a count after another repeat changes nothing, as in Java
  steps:
    - rows: {fields: s, data: [ab]}
    - regex: {field: s, pattern: "(.*{10})", groups: [all]}
  expect:
    regex: [[ab, ab]]
