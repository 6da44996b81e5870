- case: flags each row, and shows an identical one as the new side has it
  behaviour: kettle
  steps:
    - rows: {fields: [k, v, note], data: [[null, 0, o], [a, 1, o], [b, 2, o], [c, 3, o], [e, 5, o]]}
      name: before
    - rows: {fields: [k, v, note], data: [[null, 0, n], [b, 2, n], [c, null, n], [d, 4, n]]}
      name: after
    - diff: {old: before, new: after, keys: k, values: v}
  expect:
    diff:
      - [null, "0", n, identical]
      - [a, "1", o, deleted]
      - [b, "2", n, identical]
      - [c, null, n, changed]
      - [d, "4", n, new]
      - [e, "5", o, deleted]

- case: compares all other fields by default, and takes an empty side
  steps:
    - {rows: {fields: [k, v], data: [[a, 1], [b, 2]]}, name: before}
    - {rows: {fields: [k, v], data: [[a, 1], [b, 3]]}, name: after}
    - {rows: {fields: [k, v], data: []}, name: none}
    - diff: {old: before, new: after, keys: k}
    - {diff: {old: none, new: after, keys: k}, name: first load}
  expect:
    diff: [[a, "1", identical], [b, "3", changed]]
    first load: [[a, "1", new], [b, "3", new]]

- case: refuses inputs with other fields
  behaviour: kettle
  steps:
    - {rows: {fields: [k, v], data: [[a, 1]]}, name: before}
    - {rows: {fields: [k, w], data: [[a, 1]]}, name: after}
    - diff: {old: before, new: after, keys: k}
  error: field 2 is v (String)

- case: refuses an input that is not sorted
  steps:
    - {rows: {fields: [k], data: [b, a]}, name: before}
    - {rows: {fields: [k], data: [a]}, name: after}
    - diff: {old: before, new: after, keys: k}
  error: the input from "before" is not sorted

- case: a change of letter case counts after a sort that ignored it
  steps:
    - rows: {fields: [id, n], data: [[a, ann]]}
    - sort: [id, {name: n, ignore_case: true}]
      name: before
    - rows: {fields: [id, n], data: [[a, ANN]]}
      name: today
    - sort: [id, {name: n, ignore_case: true}]
      name: after
    - diff: {old: before, new: after, keys: id}
  expect:
    diff: [[a, ANN, changed]]
