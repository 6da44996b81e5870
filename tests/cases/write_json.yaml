- case: an array, or lines by the file's name
  steps:
    - rows:
        fields: [{name: n, type: integer}, t, {name: d, type: date}, {name: x, type: decimal}]
        data: [[1, "a/\"é\n", 2024-02-01, "1.50"], [null, "", null, null]]
    - write_json: out.json
    - write_json: {file: out.jsonl, fields: [{name: n, key: id}]}
      name: lines
  expect_files:
    out.json: |
      [
      {"n":1,"t":"a/\"é\n","d":"2024-02-01","x":1.50},
      {"n":null,"t":"","d":null,"x":null}
      ]
    out.jsonl: "{\"id\":1}\n{\"id\":null}\n"

- case: no rows give an empty array
  steps:
    - rows: {fields: [n], data: []}
    - write_json: {file: out.json, under: data}
  expect_files: {out.json: "{\"data\":[]}\n"}

- case: a document for each row, in a field
  steps:
    - rows: {fields: [n], data: [[a], [b]]}
    - write_json: {field: json, layout: lines, rows_each: 1}
  expect: {write_json: [[a, '{"n":"a"}'], [b, '{"n":"b"}']]}

- case: blocks go to numbered files and a field, with keys in the order of Java's map
  behaviour: kettle
  steps:
    - rows:
        fields: [name, {name: id, type: number}]
        data: [[a/b, "1"], [c, "2.5"], [null, "3"]]
    - write_json:
        to: both
        file: out
        extension: js
        field: json
        under: data
        rows_each: 2
        fields: [{name: id, key: id}, {name: name, key: name}]
  expect:
    write_json:
      - [c, 2.5, '{"data":[{"name":"a\/b","id":1.0},{"name":"c","id":2.5}]}']
      - [null, null, '{"data":[{"name":null,"id":3.0}]}']
  expect_files:
    out_0.js: '{"data":[{"name":"a\/b","id":1.0},{"name":"c","id":2.5}]}'
    out_1.js: '{"data":[{"name":null,"id":3.0}]}'

- case: an object for each value
  behaviour: kettle
  steps:
    - rows: {fields: [a, b], data: [[x, y]]}
    - write_json:
        {to: file, file: out, rows_each: 0, object_per_field: true, fields: [{name: b, key: b}, {name: a, key: a}]}
  expect_files: {out: '{"":[{"b":"y"},{"a":"x"}]}'}
