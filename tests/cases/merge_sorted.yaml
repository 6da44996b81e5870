- case: merges three inputs, equal rows in the order of their inputs
  steps:
    - {rows: {fields: [k, v], data: [[d, a], [b, a], [b, a], [null, a]]}, name: a}
    - {rows: {fields: [k, v], data: [[e, b], [b, b]]}, name: b}
    - {rows: {fields: [k, v], data: []}, name: c}
    - {merge_sorted: {by: {name: k, descending: true}}, from: [a, b, c]}
  expect:
    merge_sorted: [[e, b], [d, a], [b, a], [b, a], [b, b], [null, a]]

- case: merges the copies of a sort
  behaviour: kettle
  steps:
    - {rows: {fields: [k], data: [e, b, g, a, f, c, d]}, distribute: true}
    - {sort: k, copies: 3}
    - merge_sorted: k
  expect:
    merge_sorted: [[a], [b], [c], [d], [e], [f], [g]]

- case: refuses an input that is not sorted
  steps:
    - rows: {fields: [k], data: [b, a]}
    - merge_sorted: k
  error: is not sorted
