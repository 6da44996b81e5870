- case: keeps the rows that meet a condition, with and before or
  steps:
    - rows:
        fields: [name, dept, {name: salary, type: decimal}]
        data: [[Ann, a, 3000.01], [Bob, b, 3000], [null, a, 9000], [Cy, c, 9000], [Di, z, null]]
    - filter: salary > 3000 and dept in ('a', 'b') and not (name is null) or dept = 'z'
  expect:
    filter: [[Ann, a, "3000.01"], [Di, z, null]]

- case: sends rows one of two ways
  behaviour: kettle
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1, 2, 3, 4]}
    - filter: {where: n >= 2 xor n = 4, then: met, else: failed}
    - {pass: null, name: met}
    - {pass: null, name: failed}
  expect:
    filter: [[1], [2], [3], [4]]
    met: [[2], [3]]
    failed: [[1], [4]]

- case: with only an else, the other rows go on
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1, 2]}
    - filter: {where: n = 2, else: failed}
    - {pass: null, name: met}
    - {pass: null, name: failed}
  expect:
    met: [[2]]
    failed: [[1]]

- case: to Kettle NULL is less than nothing, and everything is greater than NULL
  behaviour: kettle
  steps:
    - rows:
        fields: [{name: a, type: integer}, {name: b, type: integer}]
        data: [[null, 1], [1, null], [null, null]]
    - {filter: a <= b, name: less, from: rows}
    - {filter: a >= b, name: greater, from: rows}
    - {filter: a <> b, name: differs, from: rows}
  expect:
    less: []
    greater: [[1, null], [null, null]]
    differs: [[null, 1], [1, null]]

- case: NULL is neither greater nor less, and an empty text is not NULL
  steps:
    - rows: {fields: [a, b], data: [[null, x], [x, null], [x, ""]]}
    - filter: a >= b or a < b
  expect:
    filter: [[x, ""]]

- case: Kettle tests texts, and its LIKE is a regular expression
  behaviour: kettle
  steps:
    - rows:
        fields: [t, {name: x, type: number}]
        data: [[a.c, 1], [abc, 2], ["a;b", 3], [null, 4]]
    - {filter: "t like 'a.?'", name: like, from: rows}
    - {filter: "t matches '[a-c]+'", name: matches, from: rows}
    - {filter: "t in ('a;b', 'ab')", name: listed, from: rows}
    - {filter: "x in ('1', '2.0')", name: numbers, from: rows}
    - {filter: t contains '.' or t starts with 'ab' and t ends with 'b', name: parts, from: rows}
  expect:
    like: [[a.c, 1], [abc, 2], ["a;b", 3]]
    matches: [[abc, 2]]
    listed: [["a;b", 3]]
    numbers: [[abc, 2]]
    parts: [[a.c, 1]]

- case: like is SQL's, lists hold values, and text is compared with a number as a number
  steps:
    - rows:
        fields: [t, {name: x, type: number}, size]
        data: [[a.c, 1, "900"], [abc, 2.5, "10000"]]
    - {filter: t like 'a._', name: like, from: rows}
    - {filter: "x in (1, 2)", name: listed, from: rows}
    - {filter: size > 3000, name: large, from: rows}
  expect:
    like: [[a.c, 1, "900"]]
    listed: [[a.c, 1, "900"]]
    large: [[abc, 2.5, "10000"]]

- case: dates and variables are values, never part of the condition's syntax
  args: [-p, SINCE=2020-01-01, -p, "WHO=x' or 'a' = 'a"]
  steps:
    - rows:
        fields: [who, {name: day, type: date}]
        data: [[a, 2019-12-31], [b, 2020-01-01], [c, 2021-01-01]]
    - filter: day >= ${SINCE} and day < date '2021-01-01' or who = '${WHO}'
  expect:
    filter: [[b, "2020-01-01T00:00:00Z"]]

- case: a part is not tried on rows that are decided
  behaviour: kettle
  steps:
    - rows:
        fields: [{name: n, type: integer}, t]
        data: [[1, "1"], [2, none], [3, "4"], [5, "5"]]
    - filter: t <> 'none' and n = t
  expect:
    filter: [[1, "1"], [5, "5"]]

- case: a value that does not convert is an error
  behaviour: kettle
  steps:
    - rows: {fields: [{name: n, type: integer}, t], data: [[2, none]]}
    - filter: n = t
  error: '"none" is not an integer'

- case: a misspelt field is an error
  steps:
    - rows: {fields: salary, data: ["1"]}
    - filter: salry is null
  error: did you mean "salary"?

- case: a condition that cannot be read is an error
  steps:
    - rows: {fields: a, data: ["1"]}
    - filter: a between 1 and 2
  error: needs a test, such as =, <, in, like or is null, before "between 1 and 2"

- case: letter case counts after a sort that ignored it
  steps:
    - rows: {fields: n, data: [ann, ANN]}
    - sort: [{name: n, ignore_case: true}]
    - filter: n = 'ann'
  expect:
    filter: [[ann]]

- case: minus zero is zero
  steps:
    - rows: {fields: [{name: a, type: number}, {name: b, type: number}], data: [[0, 1], [0, -1], [1, -1]]}
    - calculate: [{name: c, function: multiply, a: a, b: b}]
    - filter: c < 0
  expect:
    filter: [[1.0, -1.0, -1.0]]
