- case: keeps the first row of each key, in order, and NULL is a key
  steps:
    - rows: {fields: [k, v], data: [[b, 1], [a, 2], [b, 3], [null, 4], [A, 5], [null, 6], [a, 7]]}
    - unique: k
  expect:
    unique: [[b, "1"], [a, "2"], [null, "4"], [A, "5"]]

- case: texts with one Java hash code are both kept, and duplicates go to the error hop
  behaviour: kettle
  steps:
    - rows: {fields: [k, v], data: [[Aa, 1], [BB, 1], [Aa, 2]]}
    - unique: {by: k, reject_duplicates: true, error_description: twice}
      on_error: {to: bad, description_field: why, fields_field: what, codes_field: code}
    - pass:
      name: bad
  expect:
    unique: [[Aa, "1"], [BB, "1"]]
    bad: [[Aa, "2", twice, k, UNRH001]]

- case: past the memory budget it gives the same rows, and rejects the same
  args: [--memory, "1"]
  steps:
    - rows: {fields: [k], data: [b, a, b, z, c, z, a, d, c]}
    - unique: {reject_duplicates: true}
      on_error: {to: bad}
    - pass:
      name: bad
  expect:
    unique: [[b], [a], [z], [c], [d]]
    bad: [[b], [z], [a], [c]]

- case: a rejected duplicate without an error hop fails the run
  steps:
    - rows: {fields: [k], data: [a, a]}
    - unique: {by: k, reject_duplicates: true}
  error: an earlier row has the same keys

- case: minus zero is the same key as zero
  steps:
    - rows: {fields: [{name: a, type: number}, {name: b, type: number}], data: [[0, 1], [0, -1]]}
    - calculate: [{name: c, function: multiply, a: a, b: b}]
    - select: [c]
    - unique
  expect:
    unique: [[0.0]]
