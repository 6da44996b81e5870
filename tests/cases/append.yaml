- case: gives one input after the other, and an empty one may have other fields
  behaviour: kettle
  steps:
    - {rows: {fields: [k], data: [c, d]}, name: tail}
    - {rows: {fields: [K], data: [a, b]}, name: head}
    - {rows: {fields: [x, y], data: []}, name: none}
    - append: {first: head, second: tail}
    - {append: {first: none, second: tail}, name: only tail}
  expect:
    append: [[a], [b], [c], [d]]
    only tail: [[c], [d]]

- case: refuses other types
  steps:
    - {rows: {fields: [k], data: [a]}, name: head}
    - {rows: {fields: [{name: k, type: integer}], data: [1]}, name: tail}
    - append: {first: head, second: tail}
  error: k (Integer)
