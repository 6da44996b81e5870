# Each path starts with a folder of the case's own, so a guard that failed would harm nothing else.
- case: files that a blank variable found are read
  behaviour: kettle
  files: {work/a: a}
  args: [-p, DAY=]
  steps:
    - list_files: ["work/${DAY}"]
    - select: [short_filename]
  expect: {select: [[a]]}

- case: but no step deletes them
  behaviour: kettle
  files: {work/a: a, work/1/b: b}
  args: [-p, DAY=]
  steps:
    - list_files: ["work/${DAY}"]
    - process_files: {action: delete, from_field: uri}
  error: ['variable "DAY" is empty', 'step "list_files" found']
  expect_files: {work/a: a, work/1/b: b}

- case: with a value they are deleted
  files: {work/a: a, work/1/b: b}
  args: [-p, DAY=1]
  steps:
    - list_files: ["work/${DAY}"]
    - process_files: {action: delete, from_field: filename}
  expect_files: {work/a: a, work/1/b: null}

- case: no entry deletes them from result rows
  files:
    work/a: a
    list.yaml: &list |
      decant: 1
      steps:
        - list_files: {files: [{path: work, matching: '${PREFIX}.*'}], add_to_result: true}
        - select: [path, short_filename, filename]
        - rows_to_result
  args: [-p, PREFIX=]
  entries:
    - transformation: list.yaml
    - delete_files: {from_rows: true}
  error: variable "PREFIX" is empty
  expect_files: {work/a: a}

- case: nor their folder
  files: {work/a: a, list.yaml: *list}
  args: [-p, PREFIX=]
  entries:
    - transformation: list.yaml
    - delete_folders: {from_rows: true}
  error: variable "PREFIX" is empty
  expect_files: {work/a: a}

- case: nor by a parameter
  files:
    work/a: a
    list.yaml: *list
    one.yaml: "decant: 1\nparameters: {FILE: none}\nentries:\n  - delete_file: ${FILE}\n"
  args: [-p, PREFIX=]
  entries:
    - transformation: list.yaml
    - job: {file: one.yaml, for_each_row: true, parameters: [{name: FILE, field: filename}]}
  error: variable "PREFIX" is empty
  expect_files: {work/a: a}

- case: a reader's result files are not moved either
  files:
    work/a: "n\n1\n"
    read.yaml: |
      decant: 1
      steps:
        - read_text: {files: [{path: work, matching: '${PREFIX}.*'}], add_to_result: true}
  args: [-p, PREFIX=]
  entries:
    - transformation: read.yaml
    - process_result_files: {action: move, to: done}
  error: variable "PREFIX" is empty
  expect_files: {work/a: "n\n1\n", done/a: null}

- case: an entry with a pattern of its own still deletes them
  files: {work/a: a, list.yaml: *list}
  args: [-p, PREFIX=]
  entries:
    - transformation: list.yaml
    - delete_files: [{path: work, matching: a}]
  expect_files: {work/a: null}
