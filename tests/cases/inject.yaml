- case: fills in a file name and a field list by Kettle's keys
  behaviour: kettle
  files:
    in.csv: "7;x\n8;y\n"
    template.yaml: |
      decant: 1
      steps:
        - read_csv: {header: false}
          name: read
  steps:
    - rows: {fields: [column, kind], data: [[id, Integer], [code, String]]}
      name: layout
    - inject:
        file: template.yaml
        read_from: read
        set:
          - {step: read, option: FILENAME, value: in.csv}
          - {step: read, option: separator, value: ";"}
          - {step: read, option: FIELD_NAME, from: layout, value: column}
          - {step: read, option: fields.type, from: layout, value: kind}
  expect: {inject: [[7, x], [8, y]]}
  expect_fields: {inject: "id Integer, code String"}

- case: streams rows through the template
  files:
    template.yaml: "decant: 1\nsteps:\n  - sort: []\n"
  steps:
    - rows: {fields: [n], data: [[b], [c], [a]]}
    - inject:
        file: template.yaml
        stream_from: rows
        stream_to: sort
        read_from: sort
        set: [{step: sort, option: by.name, value: n}]
  expect: {inject: [[a], [b], [c]]}

- case: saves the filled-in file without running it
  files:
    template.yaml: "decant: 1\nsteps:\n  - generate: 1\n  - write_text: never.csv\n"
  steps:
    - inject:
        {file: template.yaml, run: false, save_as: made.yaml, set: [{step: write_text, option: file, value: b.csv}]}
  expect_files:
    b.csv: null
    made.yaml: |
      decant: 1
      name: made
      steps:
        - name: generate
          generate: 1
        - name: write_text
          write_text: b.csv
          from: generate

- case: refuses a key that names no option
  files:
    template.yaml: "decant: 1\nsteps:\n  - generate: 1\n"
  steps:
    - inject: {file: template.yaml, set: [{step: generate, option: COLOUR, value: red}]}
  error: [injecting COLOUR]
