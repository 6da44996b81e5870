- case: counts characters from either end
  steps:
    - rows: {fields: s, data: [a😀cdé, a, null]}
    - substring:
        - {field: s, to: 2, as: a}
        - {field: s, from: -2, as: b}
        - {field: s, from: 2, to: -1}
  expect:
    substring: [[cd, a😀, dé], ["", a, a], [null, null, null]]

- case: Kettle's bounds
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [abcdé, a]}
    - substring:
        - {field: s, from: 2, to: 9, as: a}
        - {field: s, to: -2, as: b}
        - {field: s, from: -1, to: -3, as: c}
        - {field: s, from: 1, as: d}
        - {field: s, from: -2, as: e}
  expect:
    substring: [[abcdé, cdé, dé, cd, null, abcdé], [a, null, a, "", null, a]]
