- case: an array's keys are the fields, and their types are inferred
  files:
    in.json: |
      [{"id": 1, "zip": "01234", "price": 1.50, "ok": true, "day": "2024-02-01", "tags": ["a/b"]},
       {"id": 2, "zip": "99999", "price": null, "ok": false, "day": "2024-02-03", "tags": {}}]
  steps:
    - read_json: in.json
  expect_fields:
    read_json: id Integer, zip String, price BigNumber, ok Boolean, day Date, tags String
  expect:
    read_json:
      - [1, "01234", "1.50", true, "2024-02-01T00:00:00Z", '["a/b"]']
      - [2, "99999", null, false, "2024-02-03T00:00:00Z", "{}"]

- case: in JSON Lines a late key is kept, as are a big integer's digits and a doubtful date
  files:
    in.jsonl: |
      {"n": 1, "d": "01/02/2024"}

      {"n": 2}
      {"n": 3}
      {"late": "x", "n": 123456789012345678901234567890}
  steps:
    - read_json: {files: in.jsonl, row_number_field: row}
  expect:
    read_json:
      - ["1", 01/02/2024, null, 1]
      - ["2", null, null, 2]
      - ["3", null, null, 3]
      - ["123456789012345678901234567890", null, x, 4]
  expect_log: may be a date

- case: records and fields by path, with a limit
  files:
    in.json: '{"meta": [1, {"a": 2}], "data": {"items": [{"id": 1, "a": {"b": "x"}}, {"id": 2}, {"id": 3}]}}'
  steps:
    - read_json:
        files: in.json
        records: data.items
        fields: [id, {name: b, path: a.b, type: string}, typo]
        limit: 2
  expect: {read_json: [[1, x, null], [2, null, null]]}
  expect_log: field "typo" has no value

- case: records in inner arrays, by a filter
  files:
    in.json: '{"o": [{"l": [{"n": 1}, {"n": 5}]}, {"l": [{"n": 7}]}]}'
  steps:
    - read_json: {files: in.json, records: "o[*].l[?(@.n > 1)]"}
  expect: {read_json: [[5], [7]]}

- case: records that are not there are an error
  files: {in.json: '{"data": []}'}
  steps:
    - read_json: {files: in.json, records: dta}
  error: [in.json:1, nothing at "dta"]

- case: a path with several matches loses none silently
  files: {in.json: '{"a": [1, 2]}'}
  steps:
    - read_json: {files: in.json, fields: [{name: a, path: "a[*]"}]}
  error: matches 2 values

- case: a field's documents follow the step above, and a bad one goes to the error hop whole
  steps:
    - rows:
        fields: [k, body]
        data: [[a, '[{"n": 1}, {"n": 2}]'], [b, '[{"n": 3}, {"n"'], [c, null], [d, '{"m": "é"}']]
    - read_json: {field: body, remove_field: true}
      on_error: bad
    - select: [k]
      name: bad
  expect:
    read_json: [[a, 1, null], [a, 2, null], [d, null, é]]
    bad: [[b]]

- case: UTF-16 with a mark, and escapes
  files: {in.json: !!binary //5bACIAXAB1AGQAOAAzAGQAXAB1AGQAZQAwADAA6QAiAF0A}
  steps:
    - read_json: in.json
  expect: {read_json: [["\U0001F600é"]]}

- case: text in another character set is refused with its line
  files: {in.json: !!binary Wwoi6SJd}
  steps:
    - read_json: in.json
  error: [in.json:2, <E9>, encoding]

- case: a trailing comma is refused with its line
  files: {in.json: "[\n{\"a\": 1},\n]"}
  steps:
    - read_json: in.json
  error: [in.json:2, trailing comma]

- case: a repeated key is refused
  files: {in.json: '{"a": 1, "a": 2}'}
  steps:
    - read_json: in.json
  error: comes twice

- case: an empty JSON file is refused
  files: {in.json: ""}
  steps:
    - read_json: in.json
  error: the file is empty

- case: a value of the wrong type names its place
  files: {in.jsonl: "{\"n\": 1}\n{\"n\": 1.5}\n"}
  steps:
    - read_json: {files: in.jsonl, fields: [{name: n, type: integer}]}
  error: ["in.jsonl:2", '"1.5"']

- case: paths give lists that are set side by side
  behaviour: kettle
  files:
    in.json: >
      {'book': [{title: 'A', price: 8.950, by: {"n": "a/b"}}, {}, {title: "  ", price: 12},],
       "shop": "x"}
  steps:
    - read_json:
        files: in.json
        ignore_missing: true
        fields:
          - {name: title, path: "$.book[*].title"}
          - {name: text, path: "$.book[*].price"}
          - {name: price, path: "$.book[*].price", type: number, decimal: ",", grouping: .}
          - {name: by, path: "$.book[*].by", repeat: true}
          - {name: none, path: "$.book[*].x.y"}
  expect:
    read_json:
      - [A, "8.95", 8.95, '{"n":"a\/b"}', null]
      - ["", "12", 12, '{"n":"a\/b"}', null]

- case: deep scans, filters, slices and several keys
  behaviour: kettle
  files:
    in.json: >
      {"most": 5, "s": {"b": [{"n": 1, "t": "Ab", "g": ["x"]}, {"n": 5, "t": "cd"}, {"n": 9}]}}
  steps:
    - read_json: {files: in.json, fields: [{name: v, path: $..t}]}
      name: scan
    - read_json: {files: in.json, fields: [{name: v, path: "$..b[?(@.n >= $.most && !(@.t))].n"}]}
      name: filter
    - read_json:
        files: in.json
        fields: [{name: v, path: "s.b[?(@.t =~ /a./i || @.n in [9, 'x'] || @.g size 3)].n"}]
      name: matches
    - read_json: {files: in.json, fields: [{name: v, path: "$.s.b[-2:]['n','t']"}]}
      name: slice
  expect:
    scan: [[Ab], [cd]]
    filter: [["9"]]
    matches: [["1"], ["9"]]
    slice: [['{"n":5,"t":"cd"}'], ['{"n":9,"t":null}']]

- case: lists of different lengths are an error
  behaviour: kettle
  files: {in.json: '{"a": [1, 2], "b": 3}'}
  steps:
    - read_json: {files: in.json, fields: [{name: a, path: "$.a[*]"}, {name: b, path: $.b}]}
  error: $.b matches 1 value, but $.a[*] matches 2

- case: a first path that matches nothing costs the others no row
  behaviour: kettle
  files: {in.json: '{"a": [1, 2]}'}
  steps:
    - read_json:
        files: in.json
        ignore_missing: true
        fields: [{name: x, path: "$.x[*]"}, {name: a, path: "$.a[*]"}]
  expect: {read_json: [[null, "1"], [null, "2"]]}

- case: every line of JSON Lines is read
  behaviour: kettle
  files: {in.json: "{\"a\": 1}\n{\"a\": 2}\n"}
  steps:
    - read_json: {files: in.json, fields: [{name: a, path: $.a, type: integer}]}
  expect: {read_json: [[1], [2]]}

- case: NULL gives a row of NULLs where missing paths are ignored, and else an error row
  behaviour: kettle
  steps:
    - rows: {fields: [body], data: [['{"a": "x"}'], [null], ['{"a": 1}']]}
    - read_json: {field: body, remove_field: true, ignore_missing: true, fields: [{name: a, path: a}]}
      name: ignoring
    - read_json: {field: body, remove_field: true, fields: [{name: a, path: a, type: integer}]}
      from: rows
      on_error: bad
    - select: [body]
      name: bad
  expect:
    ignoring: [[x], [null], ["1"]]
    read_json: [[1]]
    bad: [['{"a": "x"}'], [null]]

- case: brackets after the root are no character code
  behaviour: kettle
  files: {in.json: '[{"a": 1}, {"a": 2}]'}
  args: [-p, KEY=a]
  steps:
    - read_json: {files: in.json, fields: [{name: a, path: "$[*].${KEY}"}]}
    - read_json: {files: in.json, fields: [{name: a, path: "$[1].a"}]}
      name: second
  expect: {read_json: [["1"], ["2"]], second: [["2"]]}
