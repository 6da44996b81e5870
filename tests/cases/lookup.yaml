- case: takes the last row of a key, matches NULL, and falls back on defaults
  behaviour: kettle
  steps:
    - rows:
        fields: [code, title, {name: size, type: integer}]
        data: [[a, old, 1], [null, none, 2], [a, new, null]]
      name: table
    - rows: {fields: [title, k], data: [[p, a], [q, null], [r, A]]}
    - lookup:
        table: table
        keys: {name: k, field: code}
        values:
          - {name: title, default: "?", type: string}
          - {name: size, rename: n, default: "-1", type: integer}
  expect:
    lookup: [[p, a, new, null], [q, null, none, 2], [r, A, "?", -1]]
  expect_fields:
    lookup: title String, k String, title_1 String, n Integer

- case: turns numbers into the table's text as Java does, whatever their mask
  behaviour: kettle
  steps:
    - rows: {fields: [i, x, v], data: [["7", "2.0", found]]}
      name: table
    - rows:
        fields: [{name: i, type: integer, format: "000"}, {name: x, type: number, format: "0"}]
        data: [[7, 2]]
    - lookup: {table: table, keys: [i, x], values: v}
  expect:
    lookup: [[7, 2, found]]

- case: with Kettle's behaviour, rounds a key to the table's Integer and minds a BigNumber's scale
  behaviour: kettle
  steps:
    - rows: {fields: [{name: i, type: integer}, {name: d, type: decimal}, v], data: [[2, "1.5", x]]}
      name: table
    - rows: {fields: [{name: i, type: number}, {name: d, type: decimal}], data: [[1.5, "1.5"]]}
    - constants: [{name: longer, type: decimal, value: "1.50"}]
    - lookup: {table: table, keys: i, values: v}
    - lookup: {table: table, keys: {name: longer, field: d}, values: v}
      name: both
  expect:
    both: [[1.5, "1.5", "1.50", x, null]]

- case: otherwise numbers match by their value
  steps:
    - rows: {fields: [{name: i, type: integer}, {name: d, type: decimal}, v], data: [[2, "1.5", x]]}
      name: table
    - rows: {fields: [{name: i, type: number}, {name: d, type: decimal}], data: [[1.5, "1.50"]]}
    - lookup: {table: table, keys: i, values: v}
    - lookup: {table: table, keys: d, values: v}
      name: both
  expect:
    both: [[1.5, "1.50", null, x]]

- case: matches as Kettle's hash map, byte index and sorted list each do
  behaviour: kettle
  steps:
    - rows: {fields: [k, v], data: [[a, letter], [null, nothing]]}
    - sort: [{name: k, ignore_case: true}]
    - rows: {fields: k, data: [A]}
    - constants: [{name: blank, empty_string: true}]
    - lookup: {table: sort, keys: k, values: v}
    - lookup: {table: sort, keys: k, values: v, preserve_memory: true, sorted_list: true}
    - lookup: {table: sort, keys: {name: blank, field: k}, values: v}
    - lookup: {table: sort, keys: {name: blank, field: k}, values: v, preserve_memory: true}
      name: all
  expect:
    all: [[A, "", null, letter, nothing, null]]

- case: takes the types from the defaults when the table is empty, as Kettle does
  behaviour: kettle
  steps:
    - rows: {fields: [k, a, b, c]}
      name: table
    - rows: {fields: k, data: [x]}
    - lookup:
        table: table
        keys: k
        values:
          - {name: a, type: integer, default: "5"}
          - {name: b, type: boolean}
          - {name: c, type: number, default: nonsense}
  expect:
    lookup: [[x, 5, false, null]]

- case: refuses a default that does not suit its field
  steps:
    - rows: {fields: [k, {name: size, type: integer}], data: [[a, 1]]}
      name: table
    - rows: {fields: k, data: [a]}
    - lookup: {table: table, keys: k, values: {name: size, default: big}}
  error: the default does not suit the field

- case: names a key that does not convert to the table's type
  steps:
    - rows: {fields: [{name: k, type: integer}, v], data: [[1, x]]}
      name: table
    - rows: {fields: k, data: [one]}
    - lookup: {table: table, keys: k, values: v}
  error: '"one" is not an integer'

- case: reads both inputs from one source
  steps:
    - generate: 20000
    - sequence: id
    - pass:
    - lookup: {table: sequence, keys: id, values: {name: id, rename: found}}
    - group: {aggregates: {name: total, function: sum, field: found}}
  expect:
    group: [[200010000]]
