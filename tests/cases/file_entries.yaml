- case: existence tests choose the hop
  behaviour: kettle
  files: {in/a.csv: a, in/sub/b.txt: b}
  entries:
    - file_exists: in/a.csv
    - files_exist: [in, in/sub/b.txt]
    - folder_is_empty: {folder: in, matching: '.*\.txt'}
    - folder_is_empty: {folder: in, matching: '.*\.txt', subfolders: true}
      name: deep
      on_success: []
      on_failure: both
    - files_exist: [in/a.csv, in/none.csv]
      name: both
      on_success: []
      on_failure: end
    - message_box: {title: Box, message: reached}
      name: end
  expect_log: Box - reached

- case: a folder that is not there is not empty
  entries:
    - folder_is_empty: nowhere
  error: there is no folder

- case: creates and writes, and leaves a file that is there
  behaviour: kettle
  files: {old.txt: kept}
  entries:
    - create_folder: a/b
    - create_file: a/b/c/new.flag
    - create_file: old.txt
      name: again
    - write_file: {path: t/x.txt, text: "é${N}", charset: ISO-8859-1}
    - write_file: {path: t/x.txt, text: "!", append: true}
      name: more
    - delay: 0
  args: [-p, N=1]
  expect_files: {a/b/c/new.flag: "", old.txt: kept, t/x.txt: !!binary 6TEh}

- case: may insist that a folder is new
  files: {a/x: ""}
  entries:
    - create_folder: {path: a, fail_if_exists: true}
  error: is there already

- case: a text that the character set lacks leaves the file as it was
  files: {x.txt: old}
  entries:
    - write_file: {path: x.txt, text: €, charset: US-ASCII}
  error: lacks
  expect_files: {x.txt: old}

- case: deletes what matches, and keeps the rest
  behaviour: kettle
  files: {w/a.tmp: "", w/a.tmp.keep: k, w/s/b.tmp: b, one: "", d/e/f: "", v/s/c: ""}
  entries:
    - delete_files: [{path: w, matching: '.*\.tmp'}, missing]
    - delete_files: {files: [v], subfolders: true}
      name: deep
    - delete_file: one
    - delete_file: missing
      name: gone
    - delete_folders: [d, missing]
    - file_exists: v/s
  expect_files:
    {w/a.tmp: null, w/a.tmp.keep: k, w/s/b.tmp: b, one: null, d: null, v/s/c: null}

- case: delete_file leaves a folder that holds files
  files: {d/a: a}
  entries:
    - delete_file: d
  error: cannot delete
  expect_files: {d/a: a}

- case: an empty variable does not widen a folder's deletion
  behaviour: kettle
  files: {work/1/a: a, other/b: b}
  parameters: {DAY: ""}
  entries:
    - delete_folders: [other, "work/${DAY}"]
  error: variable "DAY" is empty
  expect_files: {work/1/a: a, other/b: b}

- case: nor does one within another variable
  behaviour: kettle
  files: {work/a: a}
  args: [-p, DAY=, -p, "DIR=work/${DAY}"]
  entries:
    - delete_files: ["${DIR}"]
  error: variable "DAY" is empty
  expect_files: {work/a: a}

- case: nor an empty pattern
  behaviour: kettle
  files: {work/a: a}
  args: [-p, P=]
  entries:
    - delete_files: [{path: work, matching: "%%P%%"}]
  error: variable "P" is empty
  expect_files: {work/a: a}

- case: an unset variable stops a move
  behaviour: kettle
  files: {in/a: a}
  entries:
    - move_files: [{from: in, to: "done/${DAY}"}]
  error: variable "DAY" is not set
  expect_files: {in/a: a, done: null}

- case: copies folders and files
  behaviour: kettle
  files: {in/a.csv: a, in/b.txt: b, in/s/c.csv: c, out/a.csv: old}
  entries:
    - copy_files:
        files: [{from: in, to: out, matching: '.*\.csv'}]
        subfolders: true
        overwrite: false
        remove_sources: true
    - copy_files: {files: [{from: in/b.txt, to: new/name.txt}], to_file: true}
      name: single
  expect_files:
    {out/a.csv: old, in/a.csv: a, out/s/c.csv: c, in/s/c.csv: null, out/b.txt: null,
     new/name.txt: b, in/b.txt: b}

- case: a file that goes onto itself stays
  behaviour: kettle
  files: {in/a: a}
  entries:
    - copy_files: {files: [{from: in, to: in/.}], remove_sources: true}
    - move_files: {files: [{from: in, to: in}], if_exists: delete_source}
    - move_files: {files: [{from: in/a, to: in}], if_exists: overwrite}
      name: over
  expect_files: {in/a: a}

- case: moves a tree, with a date in each name
  behaviour: kettle
  files: {in/a.csv: a, in/s/b: b}
  entries:
    - move_files:
        {files: [{from: in, to: out}], subfolders: true, empty_folders: true, date_format: "'_x'"}
  expect_files: {out/a_x.csv: a, out/s/b_x: b, in/s: null, in/a.csv: null}

- case: a taken name sends the source aside
  behaviour: kettle
  files: {in/a: new, out/a: old}
  entries:
    - move_files: {files: [{from: in, to: out}], if_exists: move_aside, aside_folder: twice}
  expect_files: {in/a: null, out/a: old, twice/a: new}

- case: a taken name fails a move, and no later file moves
  files: {in/a: new, in/b: b, out/a: old}
  entries:
    - move_files: [{from: in, to: out}]
  error: is there already
  expect_files: {in/a: new, in/b: b, out/a: old}

- case: a move may allow some errors
  behaviour: kettle
  files: {in/a: new, in/b: b, out/a: old}
  entries:
    - move_files: {files: [{from: in, to: out}], success_when: few_errors, limit: 1}
    - success
  expect_files: {in/a: new, out/b: b}

- case: two files of one name are not moved onto each other
  behaviour: kettle
  files: {in/1/a: one, in/2/a: two}
  entries:
    - move_files:
        {files: [{from: in, to: out}], subfolders: true, flatten: true, if_exists: overwrite}
  error: another file was just moved
  expect_files: {out/a: one, in/2/a: two}

- case: a simulated move moves nothing
  behaviour: kettle
  files: {in/a: a}
  entries:
    - move_files: {files: [{from: in, to: out}], simulate: true}
  expect_log: Would move
  expect_files: {in/a: a, out/a: null}

- case: the result's files are chosen, moved, measured and deleted
  behaviour: kettle
  files: {in/a.csv: aaa, in/b.csv: b, in/c.tmp: c, in/d.log: d}
  entries:
    - add_result_files: [in]
    - forget_result_files: '.*\.log'
    - process_result_files: {action: move, to: done, except: '.*\.tmp'}
    - test_files: {source: result_files, result_matching: '.*\.csv', value: 4}
    - process_result_files: {action: delete, matching: "[bc].*"}
      name: delete
    - test_files: {source: result_files, measure: count, value: 1}
      name: count
  expect_files: {done/a.csv: aaa, done/b.csv: null, in/a.csv: null, in/c.tmp: null, in/d.log: d}

- case: sizes compare in units
  behaviour: kettle
  files: {in/a: "12", in/s/b: "34"}
  entries:
    - test_files:
        {files: [{path: in, subfolders: true}], unit: kb, is: between, min: 0.003, max: 0.004}
    - test_files: {files: [in], is: greater, value: 2}
      name: over
      on_success: []
      on_failure: small
    - log: not above
      name: small
  expect_log: [Found 4 bytes, Found 2 bytes, not above]

- case: rows name what to move and to delete
  behaviour: kettle
  files:
    in/a.csv: a
    in/b.txt: b
    rows.yaml: |
      decant: 1
      steps:
        - rows: {fields: [from, to, mask], data: [[in, out, '.*\.csv']]}
        - rows_to_result
    one.yaml: |
      decant: 1
      steps:
        - rows: {fields: [path], data: [[in]]}
        - rows_to_result
  entries:
    - transformation: rows.yaml
    - move_files: {from_rows: true}
    - transformation: one.yaml
      name: one
    - delete_files: {from_rows: true}
  error: need two fields
  expect_files: {out/a.csv: a, in/b.txt: b}

- case: files survive zip and unzip
  behaviour: kettle
  files: {in/a.csv: a, in/s/é.csv: b, in/c.txt: c, more.txt: m}
  entries:
    - zip: {from: in, to: z/all.zip, matching: '.*\.csv', subfolders: true, afterwards: delete}
    - zip: {from: more.txt, to: z/all.zip, if_exists: append, compression: none}
      name: append
    - unzip: {from: z, to: out, own_folder: true, afterwards: move, move_to: done}
    - file_exists: done/all.zip
  expect_files:
    {out/all/a.csv: a, out/all/s/é.csv: b, out/all/more.txt: m, out/all/c.txt: null,
     in/a.csv: null, in/c.txt: c, z/all.zip: null}

- case: an archive among its own sources is not deleted with them
  behaviour: kettle
  files: {in/a: a, in/all.zip: stale}
  entries:
    - zip: {from: in, to: in/all.zip, if_exists: overwrite, afterwards: delete}
    - unzip: {from: in/all.zip, to: out}
  expect_files: {out/a: a, out/all.zip: null, in/a: null}

- case: a name that the archive has fails the append, and the source stays
  files: {a: a}
  entries:
    - zip: {from: a, to: a.zip}
    - zip: {from: a, to: a.zip, if_exists: append, afterwards: delete}
      name: again
  error: two files named a
  expect_files: {a: a}

- case: unzip overwrites by size
  behaviour: kettle
  files: {in/a: long, in/b: b, out/a: x, out/b: long}
  entries:
    - zip: {from: in, to: a.zip}
    - unzip: {from: a.zip, to: out, if_exists: if_larger}
  expect_files: {out/a: long, out/b: long}

- case: Kettle takes a faulty pattern to match nothing
  behaviour: kettle
  files: {w/a.tmp: a}
  entries:
    - delete_files: [{path: w, matching: "*.tmp"}]
  expect_log: it matches nothing
  expect_files: {w/a.tmp: a}
