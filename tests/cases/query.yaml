- case: joins the input with another stream
  steps:
    - rows: {fields: [code, name], data: [[de, Germany], [fr, France]]}
      name: my countries
    - rows: {fields: [code, {name: n, type: integer}], data: [[fr, 1], [de, 2], [fr, 4], [xx, 8]]}
    - query:
        sql: SELECT name, sum(n) AS total FROM input JOIN "my countries" USING (code) GROUP BY ALL ORDER BY 2 DESC;
        tables: my countries
  expect: {query: [[France, 5], [Germany, 2]]}
  expect_fields: {query: "name String, total Integer"}

- case: keeps every type, NULLs and the order of rows
  files:
    in.csv: |
      s,i,f,d,t,b
      007,-9223372036854775808,0.1,12345678901234567890.125,1969-12-31T23:59:59.999999Z,true
      x,,,-1.5,,
  steps:
    - read_csv:
        file: in.csv
        fields:
          - s
          - {name: i, type: integer}
          - {name: f, type: number}
          - {name: d, type: decimal}
          - {name: t, type: timestamp}
          - {name: b, type: boolean}
    - sql: FROM input
  expect:
    sql:
      - ["007", -9223372036854775808, 0.1, "12345678901234567890.125", "1969-12-31T23:59:59.999999Z", true]
      - [x, null, null, "-1.500", null, null]

- case: takes days in the project's zone
  files: {decant.yaml: "zone: Asia/Tokyo\n"}
  steps:
    - query: SELECT (TIMESTAMPTZ '2026-01-01 20:00:00+00')::DATE AS day, [1, 2] AS list
  expect: {query: [["2026-01-01T15:00:00Z", "[1, 2]"]]}

- case: pivots
  steps:
    - rows: {fields: [k, month, {name: n, type: integer}], data: [[a, jan, 1], [a, feb, 2]]}
    - query: PIVOT input ON month USING sum(n)
  expect: {query: [[a, 2, 1]]}

- case: gives its fields for an empty input
  steps:
    - rows: {fields: [k], data: []}
    - query: SELECT k, 1 AS one FROM input
    - write_text: out.csv
  expect_files: {out.csv: "k,one\n"}

- case: names a column that is not there
  steps:
    - rows: {fields: [price], data: [["1"]]}
    - query: SELECT prize FROM input
  error: ['"prize" not found', 'step "query"']

- case: fails for a sum past 64 bits
  steps:
    - rows: {fields: [{name: n, type: integer}], data: [[9223372036854775807], [1]]}
    - query: SELECT sum(n) FROM input
  error: [out of range]

- case: reads no file
  files: {other.csv: "a\n1\n"}
  steps:
    - query: FROM read_csv('other.csv')
  error: [disabled by configuration]
