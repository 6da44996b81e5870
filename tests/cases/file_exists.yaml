- case: tells files, folders and neither
  behaviour: kettle
  files: {d/a: ""}
  steps:
    - rows: {fields: [p], data: [[d/a], [d], [b], [null]]}
    - file_exists: {field: p, type_field: kind}
  expect:
    file_exists: [[d/a, true, file], [d, true, folder], [b, false, null], [null, false, null]]
