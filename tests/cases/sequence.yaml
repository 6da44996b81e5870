- case: counts from 1
  steps:
    - rows: {fields: word, data: [a, b, c, d]}
    - sequence: id
  expect:
    sequence: [[a, 1], [b, 2], [c, 3], [d, 4]]

- case: starts again past the maximum, going up or down
  behaviour: kettle
  args: [-p, START=10]
  steps:
    - generate: 5
    - sequence: {field: up, start: "${START}", increment: 5, max: 20}
    - sequence: {field: down, start: 2, increment: -1, max: 1}
      name: both
  expect:
    both: [[10, 2], [15, 1], [20, 2], [10, 1], [15, 2]]

- case: copies of a step share its counter
  steps:
    - generate: 5
      distribute: true
    - sequence: id
      copies: 3
    - sort: id
  expect:
    sort: [[1], [2], [3], [4], [5]]

- case: with Kettle's behaviour, steps that add the same field share a counter
  behaviour: kettle
  steps:
    - generate: 2
    - sequence: id
    - generate: 2
    - sequence: id
    - sort: id
      from: [sequence, sequence 2]
  expect:
    sort: [[1], [2], [3], [4]]

- case: otherwise steps share only a counter that they name
  steps:
    - generate: 1
    - sequence: id
    - generate: 1
    - sequence: {field: id, counter: ids}
    - generate: 1
    - sequence: {field: id, counter: ids}
    - sort: id
      from: [sequence, sequence 2, sequence 3]
  expect:
    sort: [[1], [1], [2]]

- case: refuses one counter with two starts
  steps:
    - generate: 1
    - sequence: {field: a, counter: ids}
    - sequence: {field: b, counter: ids, start: 5}
  error: share the counter "ids"

- case: fails rather than pass the largest Integer
  steps:
    - generate: 2
    - sequence: {field: id, start: 9223372036854775807}
  error: past what an Integer holds
