- case: sends rows two ways, with variables in the condition
  behaviour: kettle
  args: [-p, LEAST=2]
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1, 2, null]}
    - java_filter: {where: "n != null && n >= ${LEAST}", then: kept, else: others}
    - {pass: null, name: kept}
    - {pass: null, name: others}
  expect:
    kept: [[2]]
    others: [[1], [null]]

- case: fails for a condition that is null
  steps:
    - rows: {fields: {name: b, type: boolean}, data: [true, null]}
    - java_filter: b
  error: [the condition gives null]
