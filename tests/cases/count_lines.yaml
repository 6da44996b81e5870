- case: counts all files together, with their unended lines
  behaviour: kettle
  files: {in/a: "1\n2", in/b: "1\n", in/c: ""}
  steps:
    - count_lines: {files: [in], files_field: files}
  expect: {count_lines: [[3, 3]]}

- case: counts the file of each row
  behaviour: kettle
  files: {a: "1\r\n2\n3\r\n4", b: "\r\n"}
  steps:
    - rows: {fields: [p], data: [[a], [b]]}
    - count_lines: {path_field: p, line_end: crlf, count_unended: false, files_field: n}
      from: rows
  expect: {count_lines: [[a, 2, 1], [b, 1, 2]]}

- case: finding no file is an error
  steps:
    - count_lines: [{path: none, required: false}]
  error: no file to count
