- case: wildcards read files in order, each by its own header
  files: {d/b.csv: "name,id\nBo,2\n", d/a.csv: "id,name\n1,\"A\nnn\"\n", d/c.txt: "x\n"}
  steps:
    - read_text: {files: d/*.csv, short_name_field: file, row_number_field: n}
  expect: {read_text: [[1, "A\nnn", 1, a.csv], [2, Bo, 2, b.csv]]}

- case: a later file with more columns loses none silently
  files: {a.csv: "id\n1\n", b.csv: "id,name\n2,Bo\n"}
  steps:
    - read_text: {files: [a.csv, b.csv]}
  error: ["b.csv:1", columns that the first one lacks]

- case: finding no file is an error
  files: {d/a.txt: ""}
  steps:
    - read_text: d/*.csv
  error: holds no file that matches *.csv

- case: a title, a footer, a limit and an escape
  files: {in.csv: "Staff\na,b\nx\\,y,\n\"q\\\"\",2\n3,3\n4,4\ntotal\n"}
  steps:
    - read_text: {files: in.csv, skip_lines: 1, footer: 1, limit: 3, escape: \}
  expect: {read_text: [["x,y", null], ['q"', 2], ["3", 3]]}

- case: spaces after separators are data, with a warning, and empty rows can be dropped
  files: {in.csv: "a, b\n1, 2\n,\n"}
  steps:
    - read_text: {files: in.csv, skip_empty_rows: true}
  expect: {read_text: [[1, 2]]}
  expect_log: "trim: both"

- case: a row of the wrong length is an error
  files: {in.csv: "a,b\n\n1,2,3\n"}
  steps:
    - read_text: in.csv
  error: ["in.csv:3", 3 values]

- case: patterns, subfolders and facts about each file
  behaviour: kettle
  files: {d/a.txt: "1\n", d/s/b.txt: "2\n3\n", d/skip.txt: "4\n", d/c.csv: "5\n"}
  steps:
    - read_text:
        files: [{path: d, matching: '.*\.txt', except: skip.*, subfolders: true}]
        header: false
        fields: [n]
        row_number_field: row
        row_numbers_by_file: true
        short_name_field: name
        extension_field: extension
        size_field: size
        hidden_field: hidden
        root_uri_field: root
  expect:
    read_text:
      - ["1", 1, a.txt, txt, "2", false, "file:///"]
      - ["2", 1, b.txt, txt, "4", false, "file:///"]
      - ["3", 2, b.txt, txt, "4", false, "file:///"]

- case: a file that is not required may be missing
  behaviour: kettle
  steps:
    - read_text: {files: [{path: gone.txt, required: false}], fields: [a]}
  expect: {read_text: []}
  expect_log: gone.txt

- case: fixed width counts characters
  behaviour: kettle
  files: {in.txt: "Zoë  012\nAl\n"}
  steps:
    - read_text:
        files: in.txt
        layout: fixed
        header: false
        fields: [{name: a, length: 5, trim: right}, {name: n, type: integer, length: 3}]
  expect: {read_text: [[Zoë, 12], [Al, null]]}

- case: fixed width counts bytes
  behaviour: kettle
  files: {in.txt: "Zoë 01\n"}
  steps:
    - read_text:
        files: in.txt
        layout: fixed
        unit: bytes
        encoding: UTF-8
        header: false
        fields: [{name: a, position: 0, length: 4}, {name: n, position: 5, length: 3}]
  expect: {read_text: [[Zoë, "01"]]}

- case: filters drop, keep and stop
  behaviour: kettle
  files: {in.txt: "head\nREM x\nx1\ny2\nx3\nEND\nx4\n"}
  steps:
    - read_text:
        files: in.txt
        fields: [a]
        filters: [{text: rem, position: 0}, {text: END, stop: true}, {text: x, keep: true}]
  expect: {read_text: [[x1], [x3]]}

- case: pages and wrapped lines
  behaviour: kettle
  files: {in.txt: "doc\nH\n1,\na\n2,\nb\nF\nH\n3,\nc\n"}
  steps:
    - read_text: {files: in.txt, fields: [n, s], skip_lines: 1, footer: 1, rows_per_page: 2, wraps: 1}
  expect: {read_text: [["1", a], ["2", b], ["3", c]]}

- case: NULL texts, defaults and repeated values
  behaviour: kettle
  files: {in.txt: "k,n,s\nA,1,NA\n,,na \n,-,  \nB\n"}
  steps:
    - read_text:
        files: in.txt
        fields:
          - {name: k, repeat: true}
          - {name: n, type: integer, null_if: "-", default: "0"}
          - {name: s, null_if: NA}
  expect: {read_text: [[A, 1, null], [A, 0, ""], [A, 0, "  "], [B, 0, null]]}

- case: Kettle's quotes lose a line break, and a run of them becomes one
  behaviour: kettle
  files: {in.txt: "a,b\n\"x\ny\",\"p\"\"\"\"q\"\n"}
  steps:
    - read_text: {files: in.txt, fields: [a, b]}
  expect: {read_text: [[xy, 'p"q']]}

- case: a quote inside a value does not join lines
  behaviour: kettle
  files: {in.txt: "a,b\n5\" pipe,1\nnut,2\n6\" pipe,3\n"}
  steps:
    - read_text: {files: in.txt, fields: [a, b]}
  expect: {read_text: [['5" pipe', "1"], [nut, "2"], ['6" pipe', "3"]]}

- case: a quote that never closes is an error
  behaviour: kettle
  files: {in.txt: "a\n\"1\n2\n"}
  steps:
    - read_text: {files: in.txt, fields: [a]}
  error: ["in.txt:2", never closes]

- case: Kettle's escape
  behaviour: kettle
  files: {in.txt: "a,b,c\nx\\,y,\"q\\\"\",z\\\\\n"}
  steps:
    - read_text: {files: in.txt, fields: [a, b, c], escape: \}
  expect: {read_text: [["x,y", 'q"', z\]]}

- case: each setting of line ends
  behaviour: kettle
  files: {in.txt: "1\r\n2\r3\n"}
  steps:
    - read_text: {files: in.txt, header: false, fields: [a], skip_empty_lines: false}
      name: any
    - read_text: {files: in.txt, header: false, fields: [a], skip_empty_lines: false, line_ends: unix}
      name: unix
    - read_text: {files: in.txt, header: false, fields: [a], line_ends: mixed}
      name: mixed
  expect:
    any: [["1"], ["2"], ["3"]]
    unix: [["1"], [null], ["2"], ["3"]]
    mixed: [["1"], ["23"]]

- case: mixed line ends do not take a whole file for its header
  behaviour: kettle
  files: {in.txt: "a\r1\r2\r"}
  steps:
    - read_text: {files: in.txt, fields: [a], line_ends: mixed}
  error: carriage returns alone

- case: Kettle's limit counts the header, and takes a row from each later file
  behaviour: kettle
  files: {a.txt: "h\n1\n2\n3\n", b.txt: "h\n4\n5\n"}
  steps:
    - read_text: {files: [a.txt, b.txt], fields: [a], limit: 3}
  expect: {read_text: [["1"], ["2"], ["4"]]}

- case: a bad value names file, line, field and value
  behaviour: kettle
  files: {in.txt: "n\r\n\r\nx\r\n"}
  steps:
    - read_text: {files: in.txt, fields: [{name: n, type: integer}], line_ends: unix}
  error: ['"x"', 'in.txt:3, field "n"']

- case: ignored errors are counted and described
  behaviour: kettle
  files: {in.txt: "n,m\n1,2\nx,y\n"}
  steps:
    - read_text:
        files: [in.txt, gone.txt]
        fields: [{name: n, type: integer, format: "#"}, {name: m, type: integer}]
        ignore_errors: true
        error_count_field: count
        error_fields_field: fields
        error_text_field: text
  expect:
    read_text:
      - [1, 2, 0, "", ""]
      - - null
        - null
        - 2
        - "n\tm"
        - "Couldn't parse field [Integer] with value [x], format [#] on data row [2].\n\
          Couldn't parse field [Integer] with value [y], format [null] on data row [2]."
  expect_log: [1 row had errors, gone.txt]

- case: bad rows are skipped
  behaviour: kettle
  files: {in.txt: "n\n1\nx\n3\n"}
  steps:
    - read_text:
        files: in.txt
        fields: [{name: n, type: integer}]
        ignore_errors: true
        skip_bad_rows: true
        row_number_field: row
  expect: {read_text: [[1, 1], [3, 2]]}

- case: a step names the files and passes its fields, and a bad file is skipped
  behaviour: kettle
  files: {a.txt: "n\n1\n2\n", list.csv: "f,tag\ngone.txt,x\na.txt,y\n"}
  steps:
    - read_csv: {file: list.csv, fields: [f, tag]}
      name: list
    - read_text:
        file_field: f
        file_step: list
        pass_fields: true
        fields: [n]
        ignore_errors: true
        skip_bad_files: true
        bad_file_field: file
      on_error: {to: bad}
    - pass:
      name: bad
  expect:
    read_text: [[a.txt, "y", "1"], [a.txt, "y", "2"]]
    bad: [[gone.txt]]

- case: lenient dates in another language
  behaviour: kettle
  files: {in.txt: "d\n32 Januar 2020\n"}
  steps:
    - read_text:
        files: in.txt
        fields: [{name: d, type: date, format: d MMMM yyyy}]
        lenient_dates: true
        date_locale: de_DE
  expect: {read_text: [["2020-02-01T00:00:00Z"]]}

- case: without fields, the types hold the values of every file
  files:
    a.csv: "n,code\n1,10\n"
    b.csv: "code,n\n007,2.5\n"
  steps:
    - read_text: "*.csv"
      name: in
  expect_fields:
    in: n BigNumber, code String
  expect:
    in: [["1", "10"], ["2.5", "007"]]
