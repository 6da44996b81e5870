- case: a list's keys are the fields, with merges, and 010 and no stay text
  files:
    in.yaml: |
      base: &base {port: 80, land: no}
      hosts:
        - {<<: *base, zip: 010}
        - {<<: *base, port: 81, tags: [a, 1]}
  steps:
    - read_yaml: {files: in.yaml, records: hosts}
  expect: {read_yaml: [["010", 80, "no", null], [null, 81, "no", '["a",1]']]}

- case: bad YAML is refused with its line
  files: {in.yaml: "a: 1\nb: [\n"}
  steps:
    - read_yaml: in.yaml
  error: [in.yaml:3, not YAML]

- case: an alias inside itself is refused
  files: {in.yaml: "a: &a [*a]\n"}
  steps:
    - read_yaml: in.yaml
  error: nests too deep

- case: each document is a row, with Kettle's text for maps and lists
  behaviour: kettle
  files: {in.yaml: "n: 010\nm: {a: 1.50, b: yes}\nl: [{a: x}, {a: 'y: z'}]\n---\nn: 1_000\nl: [a, b]\n"}
  steps:
    - read_yaml:
        files: in.yaml
        fields: [{name: n, path: n, type: integer}, {name: m, path: m}, {name: l, path: l}]
  expect:
    read_yaml:
      - [8, "{a:  1.5,b:  true}", "- {a: x}\n- {a: 'y: z'}\n"]
      - [1000, null, "[a, b]\n"]

- case: lines may end in a carriage return
  files: {in.yaml: "- a: 1\r  b: x\r"}
  steps:
    - read_yaml: in.yaml
  expect: {read_yaml: [[1, x]]}

- case: an empty file is refused
  files: {in.yaml: ""}
  steps:
    - read_yaml: in.yaml
  error: the file is empty
