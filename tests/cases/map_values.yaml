- case: maps in place and into a new field, and a default leaves NULL alone
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [F, f, X, null]}
    - map_values: {field: s, values: [{from: F, to: female}, {from: X}], as: t, default: other}
      name: added
    - map_values: {field: s, values: [{from: F, to: old}, {from: F, to: new}, {to: none}]}
  expect:
    map_values: [[new, female], [f, other], [X, null], [none, null]]

- case: keeps a field's type
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1, 2]}
    - map_values: {field: n, values: [{from: 1, to: 10}]}
  expect:
    map_values: [[10], [2]]

- case: Kettle spells a Number as Java does
  behaviour: kettle
  steps:
    - rows: {fields: {name: n, type: number}, data: [1]}
    - map_values: {field: n, as: s, values: [{from: "1", to: plain}, {from: "1.0", to: java}]}
  expect:
    map_values: [[1.0, java]]

- case: resolves variables
  env: {OLD: a, NEW: b, OTHER: c}
  steps:
    - rows: {fields: s, data: [a, z]}
    - map_values: {field: s, values: [{from: "${OLD}", to: "${NEW}"}], default: "${OTHER}"}
  expect:
    map_values: [[b], [c]]

- case: numbers match by value
  steps:
    - rows: {fields: {name: n, type: decimal}, data: ["1.50", "2", null]}
    - map_values: {field: n, as: s, values: [{from: 1.5, to: hit}], default: other}
    - select: [s]
  expect:
    select: [[hit], [other], [null]]

- case: no value stands for a NULL number
  steps:
    - rows: {fields: {name: n, type: integer}, data: [0, null]}
    - map_values: {field: n, values: [{to: 9}]}
  expect:
    map_values: [[0], [9]]
