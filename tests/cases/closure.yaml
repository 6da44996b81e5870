- case: pairs each node with its ancestors, up to a root of NULL or 0
  behaviour: kettle
  steps:
    - rows:
        fields: [{name: id, type: integer}, {name: boss, type: integer}]
        data: [[3, 2], [2, 1], [1, 0], [9, null]]
    - closure: {parent: boss, child: id, zero_is_root: true}
  expect:
    closure: [[3, 3, 0], [2, 3, 1], [1, 3, 2], [2, 2, 0], [1, 2, 1], [1, 1, 0], [9, 9, 0]]

- case: refuses a loop
  steps:
    - rows: {fields: [id, boss], data: [[a, b], [b, c], [c, b]]}
    - closure: {parent: boss, child: id}
  error: '"b" is its own ancestor'
