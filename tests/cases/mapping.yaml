- case: renames fields on the way in and out, and passes the others
  files:
    double.yaml: |
      decant: 1
      steps:
        - mapping_input: {fields: [{name: n, type: integer}]}
        - calculate: [{name: twice, function: add, a: n, b: n}]
        - mapping_output
  steps:
    - rows: {fields: [{name: price, type: integer}, item], data: [[1, a], [2, b]]}
    - mapping:
        file: double.yaml
        inputs: [{rename: [{from: price, to: n}], rename_back: true}]
        outputs: [{rename: [{from: twice, to: total}]}]
      name: m
  expect: {m: [[1, a, 2], [2, b, 4]]}
  expect_fields: {m: "price Integer, item String, total Integer"}

- case: passes parameters, and leaves the others their defaults when told to
  behaviour: kettle
  args: [-p, B=outer]
  files:
    tag.yaml: |
      decant: 1
      behaviour: kettle
      parameters: {A: a0, B: b0}
      steps:
        - mapping_input
        - get_variables: [{name: a, value: "${A}"}, {name: b, value: "${B}"}]
        - mapping_output
  steps:
    - rows: {fields: [x], data: [[r]]}
    - mapping: {file: tag.yaml, parameters: {name: A, value: "given ${B}"}, pass_parameters: false}
      name: own
    - mapping: tag.yaml
      name: inherited
  expect:
    own: [[r, given outer, b0]]
    inherited: [[r, given outer, b0, a0, outer]]

- case: takes two streams and gives two
  behaviour: kettle
  files:
    match.yaml: |
      decant: 1
      steps:
        - mapping_input:
          name: names
        - mapping_input:
          name: orders
        - lookup: {table: names, keys: id, values: name}
        - filter: {where: name is not null, then: found, else: lost}
        - mapping_output:
          name: found
        - mapping_output:
          name: lost
  steps:
    - rows: {fields: [id, name], data: [["1", Ann]]}
      name: people
    - rows: {fields: [id], data: [["1"], ["2"]]}
      name: sales
    - mapping:
        file: match.yaml
        inputs: [{from: people, to: names}, {to: orders}]
        outputs: [{from: found}, {from: lost, to: unknown}]
      name: m
    - pass:
      name: known
    - pass:
      name: unknown
  expect: {known: [["1", Ann]], unknown: [["2", null]]}

- case: puts the listed fields first and sorts the others
  files:
    order.yaml: |
      decant: 1
      steps:
        - mapping_input: {fields: [z], reorder: true}
        - mapping_output
  steps:
    - rows: {fields: [c, z, a], data: [[c, z, a]]}
    - mapping: order.yaml
  expect: {mapping: [[z, a, c]]}

- case: each copy has a sequence of its own, apart from the caller's
  behaviour: kettle
  files:
    number.yaml: |
      decant: 1
      behaviour: kettle
      steps:
        - mapping_input
        - sequence: n
        - mapping_output
  steps:
    - generate: 4
    - sequence: n
      distribute: true
    - mapping: number.yaml
      copies: 2
  expect_unordered: {mapping: [[1, 1], [2, 1], [3, 2], [4, 2]]}

- case: a later failure undoes what the mapping wrote
  files:
    save.yaml: |
      decant: 1
      steps:
        - mapping_input
        - write_text: out.csv
        - mapping_output
  steps:
    - rows: {fields: [n], data: [["1"], [x]]}
    - mapping: save.yaml
    - select: {change: [{name: n, type: integer}]}
  error: ['"x"']
  expect_files: {out.csv: null}

- case: names the field that the mapping needs
  files:
    needs.yaml: "decant: 1\nsteps:\n  - mapping_input: {fields: [price]}\n  - mapping_output\n"
  steps:
    - rows: {fields: [prize], data: [["1"]]}
    - mapping: needs.yaml
  error: ['"price"', "needs.yaml:3", "mapping/mapping_input"]

- case: refuses a mapping that uses itself
  files:
    loop.yaml: "decant: 1\nsteps:\n  - mapping_input\n  - mapping: loop.yaml\n  - mapping_output\n"
  steps:
    - generate: 1
    - mapping: loop.yaml
  error: [nested more than 20 deep]
