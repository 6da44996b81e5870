- case: counts adjacent rows, in any letter case if asked, and shows the first
  behaviour: kettle
  steps:
    - rows: {fields: [k, v], data: [[null, 0], [a, 1], [A, 2], [a, 3], [a, 4], [b, 5], [a, 6]]}
    - unique_sorted: {by: {name: k, ignore_case: true}, count: true, count_field: n}
  expect:
    unique_sorted: [[null, "0", 1], [a, "1", 4], [b, "5", 1], [a, "6", 1]]

- case: without keys it compares whole rows, and can reject the duplicates
  behaviour: kettle
  steps:
    - rows: {fields: [k, v], data: [[a, 1], [a, 1], [a, 2], [a, 2]]}
    - unique_sorted: {reject_duplicates: true}
      on_error: {to: bad, description_field: why, codes_field: code}
    - pass:
      name: bad
  expect:
    unique_sorted: [[a, "1"], [a, "2"]]
    bad: [[a, "1", null, UNR001], [a, "2", null, UNR001]]

- case: no rows give no rows
  steps:
    - rows: {fields: [k], data: []}
    - unique_sorted: {by: k, count: true}
  expect:
    unique_sorted: []

- case: refuses an input that is not sorted
  steps:
    - rows: {fields: [k], data: [a, b, a]}
    - unique_sorted: k
  error: [is not sorted, use a unique step]
