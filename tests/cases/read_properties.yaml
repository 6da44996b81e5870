- case: gives each key once, in the file's order
  files: {a.properties: "# note\nb = 1\na: Zoë\\\n  \\u0021\nb=2\nempty\n"}
  steps:
    - read_properties: a.properties
  expect_fields: {read_properties: "key String, value String"}
  expect: {read_properties: [[b, "2"], [a, Zoë!], [empty, ""]]}

- case: Kettle gives the order of Java's table, and converts values
  behaviour: kettle
  files: {a.properties: "PROPERTY1=${N}\nPROPERTY2=2\n"}
  args: [-p, N=1]
  steps:
    - read_properties:
        files: a.properties
        resolve_variables: true
        row_number_field: row
        fields: [{name: k, part: key}, {name: v, type: integer}]
  expect: {read_properties: [[PROPERTY2, 2, 1], [PROPERTY1, 1, 2]]}

- case: an INI file has sections, and no escapes
  files: {a.ini: "; note\n[db]\npath = C:\\new\n[mail]\nport: 25\n"}
  steps:
    - read_properties: {files: a.ini, syntax: ini, section_field: section}
      name: all
    - read_properties: {files: a.ini, syntax: ini, section: mail}
      name: one
  expect:
    all: [[path, 'C:\new', db], [port, "25", mail]]
    one: [[port, "25"]]

- case: a row may name the file, and comes first
  files: {names.csv: "file\na.properties\n", a.properties: "a=1\nb=2\n"}
  steps:
    - read_csv: names.csv
      name: names
    - read_properties: {file_field: file, limit: 1}
      from: names
  expect: {read_properties: [[a.properties, a, "1"]]}

- case: a bad value names its key
  files: {a.properties: "port=high\n"}
  steps:
    - read_properties: {files: a.properties, fields: [{name: v, type: integer}]}
  error: ['for the key "port"']
