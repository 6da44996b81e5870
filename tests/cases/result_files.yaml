- case: files pass from one transformation to the next
  behaviour: kettle
  files:
    a.csv: a
    name.yaml: |
      decant: 1
      steps:
        - rows: {fields: [p], data: [[a.csv], [./a.csv]]}
        - files_to_result: {field: p, kind: error_line}
          name: namer
    list.yaml: |
      decant: 1
      steps:
        - files_from_result
        - select: [type, filename, origin]
        - write_text: out.csv
  entries:
    - transformation: name.yaml
    - transformation: list.yaml
      name: list
  expect_files: {out.csv: "type,filename,origin\nError line,a.csv,namer\n"}
