- case: lists files and folders in order, with Kettle's fields
  behaviour: kettle
  files: {in/b.csv: bb, in/.a: "", in/c/d.txt: d}
  steps:
    - list_files: {files: [{path: in, subfolders: true}], only: both, row_number_field: n}
      name: all
    - select: [short_filename, type, size, extension, ishidden, n]
      name: some
  expect_fields:
    all: >-
      filename String, short_filename String, path String, type String, exists Boolean,
      ishidden Boolean, isreadable Boolean, iswriteable Boolean, lastmodifiedtime Date,
      size Integer, extension String, uri String, rooturi String, n Integer
  expect:
    some:
      - [.a, file, 0, "", true, 1]
      - [b.csv, file, 2, csv, false, 2]
      - [c, folder, null, "", false, 3]
      - [d.txt, file, 1, txt, false, 4]

- case: Kettle stops one row short of the limit
  behaviour: kettle
  files: {in/a: "", in/b: "", in/c: ""}
  steps:
    - list_files: {files: [in], limit: 3}
    - select: [short_filename]
  expect: {select: [[a], [b]]}

- case: takes a wildcard, and keeps to the limit
  files: {in/a.csv: "", in/b.txt: "", in/c.csv: "", in/d.csv: ""}
  steps:
    - list_files: {files: [in/*.csv], limit: 2}
    - select: [short_filename]
  expect: {select: [[a.csv], [c.csv]]}

- case: takes folders and patterns from rows
  behaviour: kettle
  files: {x/a.csv: "", x/b.csv: "", x/c.txt: "", y/d.txt: ""}
  steps:
    - rows: {fields: [dir, mask], data: [[x, '.*\.csv'], [none, null], [null, null], [y, null]]}
    - list_files: {path_field: dir, pattern_field: mask}
      from: rows
    - select: [dir, short_filename]
  expect: {select: [[x, a.csv], [x, b.csv], [y, d.txt]]}

- case: a required file must be there
  steps:
    - list_files: [none]
  error: none

- case: unless finding nothing is allowed
  behaviour: kettle
  steps:
    - list_files: {files: [none], may_be_empty: true}
  expect: {list_files: []}
