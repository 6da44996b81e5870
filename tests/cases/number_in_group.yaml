- case: starts again at each change, even back to an earlier key
  behaviour: kettle
  steps:
    - rows: {fields: [k, v], data: [[a, 1], [a, 2], [null, 3], [null, 3], [a, 4]]}
    - {number_in_group: {by: k, start: 10, increment: 5}, name: by key}
    - {number_in_group: , from: rows, name: by all}
  expect:
    by key: [[a, "1", 10], [a, "2", 15], [null, "3", 10], [null, "3", 15], [a, "4", 10]]
    by all: [[a, "1", 1], [a, "2", 1], [null, "3", 1], [null, "3", 2], [a, "4", 1]]
