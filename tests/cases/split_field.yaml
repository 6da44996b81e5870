- case: puts typed parts in the field's place, and rejects one that does not convert
  steps:
    - rows: {fields: [a, s, b], data: [[1, '"x,""y",2,more', z], [2, ",", z], [3, null, z], [4, "x,two", z]]}
    - split_field: {field: s, quote: '"', into: [b, {name: n, type: integer, default: 0}]}
      on_error: bad
    - {pass: null, name: bad}
  expect:
    split_field: [["1", 'x,"y', 2, z], ["2", "", 0, z], ["3", null, 0, z]]
  expect_fields:
    split_field: a String, b_1 String, n Integer, b String

- case: Kettle keeps quotes, and an open one loses nothing
  behaviour: kettle
  steps:
    - rows: {fields: s, data: ["'a;b'; c ", ";-", "a;'b;c"]}
    - split_field: {field: s, separator: ;, quote: "'", into: [x, {name: y, trim: both, null_if: "-"}]}
  expect:
    split_field: [["'a;b'", c], [null, ""], [a, "'b;c"]]

- case: finds parts by their prefixes
  behaviour: kettle
  steps:
    - rows: {fields: s, data: ["b=2,a=1", "b=3"]}
    - split_field:
        field: s
        into: [{name: a, prefix: a=, type: integer}, {name: b, prefix: b=, remove_prefix: false}]
  expect:
    split_field: [[1, b=2], [null, b=3]]
