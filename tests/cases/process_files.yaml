- case: moves files, skips a taken name, and rejects a missing source
  behaviour: kettle
  files: {a: a, b: b, out/b: old}
  steps:
    - rows: {fields: [from, to], data: [[a, new/a], [none, out/n], [b, out/b]]}
    - process_files: {action: move, from_field: from, to_field: to}
      on_error: bad
    - pass: {}
      name: bad
  expect: {process_files: [[a, new/a], [b, out/b]], bad: [[none, out/n, 'there is no file or folder "none"', null]]}
  expect_files: {a: null, new/a: a, b: b, out/b: old}

- case: stops at the first failure, and says what it cannot undo
  files: {a: a, b: b}
  steps:
    - rows: {fields: [p], data: [[a], [null], [b]]}
    - process_files: {action: delete, from_field: p}
  error: [there is no file, deleted files]
  expect_files: {a: null, b: b}

- case: copies over a file when it may
  files: {a: new, b: old}
  steps:
    - rows: {fields: [from, to], data: [[a, b]]}
    - process_files: {from_field: from, to_field: to, overwrite: true}
  expect_files: {a: new, b: new}

- case: does not take the old file for one that this run writes
  files: {a.csv: old}
  steps:
    - rows: {fields: [from, to], data: [[a.csv, b.csv]]}
    - write_text: a.csv
    - sort: from
    - process_files: {from_field: from, to_field: to}
  expect_files: {a.csv: "from,to\na.csv,b.csv\n", b.csv: "from,to\na.csv,b.csv\n"}

- case: renames a file that this run writes
  steps:
    - rows: {fields: [from, to], data: [[a.tmp, a.csv]]}
    - write_text: a.tmp
    - process_files: {action: move, from_field: from, to_field: to}
  expect_files: {a.tmp: null, a.csv: "from,to\na.tmp,a.csv\n"}
