- case: a row for each file
  files: {d/a.txt: "\uFEFFone\n", d/b.txt: ""}
  steps:
    - load_file: {files: d/*.txt, short_name_field: file}
  expect: {load_file: [["one\n", a.txt], ["", b.txt]]}

- case: bytes that are not text are refused
  files: {a.bin: !!binary 6Q==}
  steps:
    - load_file: a.bin
  error: [a.bin, not UTF-8 text]

- case: files that a field names, as text, bytes and size
  behaviour: kettle
  files: {a.txt: !!binary IOk=, empty.txt: ""}
  steps:
    - rows: {fields: [f], data: [[gone.txt], [empty.txt], [a.txt]]}
    - load_file:
        file_field: f
        encoding: ISO-8859-1
        skip_missing_files: true
        skip_empty_files: true
        fields: [{name: size, holds: size}, {name: bytes, type: binary}, {name: text, trim: both}]
      from: rows
  expect: {load_file: [[a.txt, 2, IOk=, é]]}
