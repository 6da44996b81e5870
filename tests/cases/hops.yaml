- case: copying gives each next step every row
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [[a], [b], [c]]}
    - {pass: {}, name: left}
    - {pass: {}, name: right, from: rows}
  expect:
    left: [[a], [b], [c]]
    right: [[a], [b], [c]]

- case: distributing deals rows out one at a time
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [[a], [b], [c], [d], [e], [f], [g]]}
      distribute: true
    - {pass: {}, name: first}
    - {pass: {}, name: second, from: rows}
    - {pass: {}, name: third, from: rows}
  expect:
    first: [[a], [d], [g]]
    second: [[b], [e]]
    third: [[c], [f]]

- case: copies share the rows, and equal numbers of copies connect one to one
  behaviour: kettle
  args: [-p, N=2]
  steps:
    - rows: {fields: [n], data: [[a], [b], [c], [d], [e]]}
      distribute: true
    - system_info: [{name: first, type: copy}]
      copies: ${N}
    - get_variables: [{name: second, value: "${Internal.Step.CopyNr}"}]
      copies: 2
  expect_unordered:
    get_variables: [[a, 0, "0"], [b, 1, "1"], [c, 0, "0"], [d, 1, "1"], [e, 0, "0"]]

- case: copying feeds every copy of the next step
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [[a]]}
    - {pass: {}, copies: 3}
  expect:
    pass: [[a], [a], [a]]

- case: in YAML copies share the rows, and each has the whole lookup table
  steps:
    - {rows: {fields: [n, word], data: [[a, x], [b, y], [c, z]]}, name: words}
    - rows: {fields: [n], data: [[b], [a], [c]]}
    - lookup: {table: words, keys: n, values: word}
      copies: 3
  expect_unordered:
    lookup: [[a, x], [b, y], [c, z]]

- case: a step whose hops are all disabled does not run, and one without hops does
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [[a]]}
    - {pass: {}, name: kept}
    - {write_text: never.txt, from: [], disabled_from: kept}
    - {generate: {count: 1, fields: [{name: n, value: b}]}, name: alone}
  expect:
    kept: [[a]]
    alone: [[b]]
  expect_files: {never.txt: null}

- case: hops may not go round in a loop
  steps:
    - {pass: {}, name: one, from: two}
    - {pass: {}, name: two}
  error: go round in a loop

- case: an error hop gets the bad rows with the named fields
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [["1"], [x], ["3"]]}
    - select: {change: {name: n, type: integer, format: "#"}}
      on_error: {to: bad, count_field: errors, fields_field: where}
    - {pass: {}, name: good}
    - {pass: {}, name: bad}
  expect:
    good: [[1], [3]]
    bad: [[x, 1, n]]
  expect_fields:
    bad: n String, errors Integer, where String

- case: without an error hop a bad value names its row, field and step
  steps:
    - rows: {fields: [n], data: [["1"], ["2"], ["3"], ["4"], [x]]}
    - select: {change: {name: n, type: integer}}
      name: To numbers
    - write_text: out.csv
  expect_files: {out.csv: null}
  error: ['"x"', row 5, field "n", step "To numbers", "pipeline.yaml:"]

- case: too many errors end the run, and the rejected rows survive it
  steps:
    - rows: {fields: [n], data: [["1"], [x], [y], ["2"], [z], [w]]}
    - select: {change: {name: n, type: integer}}
      on_error: {to: bad, max_errors: 2}
    - write_text: good.csv
    - {write_text: bad.csv, name: bad}
  expect_files: {good.csv: null, bad.csv: "n\nx\ny\nz\n"}
  error: 3 rows were rejected, and the limit is 2

- case: the share of errors counts from the least number of rows
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [[x], ["1"], ["2"], ["3"], ["4"], ["5"], ["6"], [y]]}
    - select: {change: {name: n, type: integer, format: "#"}}
      on_error: {to: bad, max_percent: 25, min_rows: 4}
    - {pass: {}, name: bad}
  expect:
    bad: [[x], [y]]

- case: a share of errors above the limit ends the run
  steps:
    - rows: {fields: [n], data: [[x], ["1"], ["2"], ["3"], ["4"], ["5"], [y], ["6"]]}
    - select: {change: {name: n, type: integer}}
      on_error: {to: bad, max_percent: 25, min_rows: 4}
    - {pass: {}, name: bad}
  error: 2 of 7 rows were rejected, which is 29%

- case: what is recorded on the way to an Abort survives
  steps:
    - rows: {fields: [n], data: [[a], [b]]}
    - filter: {where: n = 'a', else: record}
    - write_text: good.csv
    - {write_text: why.csv, name: record}
    - abort: Bad rows
  expect_files: {good.csv: null, why.csv: "n\nb\n"}
  error: Bad rows

- case: rows from two steps count by position
  behaviour: kettle
  steps:
    - {rows: {fields: [n], data: [[b]]}, name: one}
    - {rows: {fields: [n], data: [[a]]}, name: two}
    - {sort: n, from: [one, two]}
  expect:
    sort: [[a], [b]]

- case: rows with other types may not meet in a step that keeps them
  steps:
    - {rows: {fields: [n], data: [[b]]}, name: one}
    - {rows: {fields: [{name: n, type: integer}], data: [[1]]}, name: two}
    - {sort: n, from: [one, two]}
  error: [rows with different fields, n String, n Integer]

- case: a step that keeps nothing takes each input by its own fields
  behaviour: kettle
  steps:
    - {rows: {fields: [n], data: [[b]]}, name: one}
    - {rows: {fields: [m, n], data: [[x, a]]}, name: two}
    - {select: n, from: [one, two]}
  expect_unordered:
    select: [[a], [b]]

- case: as in Kettle, a stale field does no harm where no row comes
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [[a]]}
    - filter: n = 'z'
    - select: gone
  expect: {select: []}
  expect_log: no row arrived

- case: as in Kettle, steps left over on the canvas do no harm
  behaviour: kettle
  steps:
    - rows: {fields: [n], data: [[a]]}
    - {filter: gone = 1, from: []}
    - sort: gone
    - write_text: {file: stray.csv, fields: gone}
  expect: {rows: [[a]]}

- case: a misspelt field is named with the nearest one
  steps:
    - rows: {fields: [hiredate], data: [[a]]}
    - select: hire_date
  error: [field "hire_date" is not in the input, did you mean "hiredate"]
