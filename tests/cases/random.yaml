- case: makes one row of each kind without input
  behaviour: kettle
  steps:
    - random: [n, {name: u, type: uuid}, {name: s, type: string}, {name: h, type: hex40}]
    - validate:
        - {field: n, required: true, min: 0, max: 1}
        - {field: u, required: true, matches: '\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}'}
        - {field: s, required: true, matches: "[0-9a-v]{1,13}"}
        - {field: h, required: true, matches: "[0-9a-f]{40}"}
    - group: {aggregates: [{name: rows, function: count, field: u}]}
  expect:
    group: [[1]]

- case: gives each row its own value
  steps:
    - generate: 20
    - random: [{name: u, type: uuid4}]
    - group: {aggregates: [{name: distinct, function: count_distinct, field: u}]}
  expect:
    group: [[20]]
