- case: a file alone gives its columns their types
  files: {in.csv: "id,name\n1,Ann\n2,Bo"}
  steps:
    - read_csv: in.csv
  expect_fields: {read_csv: "id Integer, name String"}
  expect: {read_csv: [[1, Ann], [2, Bo]]}

- case: listed fields are found by name, in any letter case and order
  files: {in.csv: "ID, Name ,hired,pay\n 1,Ann,2020-02-29,10.50\n"}
  steps:
    - read_csv:
        file: in.csv
        fields: [{name: pay, type: decimal}, name, {name: id, type: integer}, {name: hired, type: date}]
  expect: {read_csv: [["10.50", Ann, 1, "2020-02-29T00:00:00Z"]]}

- case: quotes hold separators, quotes and line breaks, and tell an empty string from NULL
  files: {in.csv: "a,b\r\n\"x,\"\"y\"\"\",\"1\r\n2\"\r\n\"\",\r\n5\" pipe,z\r\n"}
  steps:
    - read_csv: in.csv
  expect: {read_csv: [['x,"y"', "1\r\n2"], ["", null], ['5" pipe', z]]}

- case: a byte order mark, a sep= line and empty lines are no data
  files: {in.csv: "\uFEFFsep=;\n\na;b\n\n1;2\n  \n\n"}
  steps:
    - read_csv: in.csv
  expect: {read_csv: [[1, 2]]}

- case: UTF-16 is known by its mark
  files: {in.csv: !!binary //5hAAoA6QAKAA==}
  steps:
    - read_csv: in.csv
  expect: {read_csv: [[é]]}

- case: with one column an empty line is a NULL
  files: {in.csv: "a\n1\n\n2\n"}
  steps:
    - read_csv: in.csv
  expect: {read_csv: [[1], [null], [2]]}

- case: a row of separators is NULLs, with a warning
  files: {in.csv: "a,b\n1,2\n,\n"}
  steps:
    - read_csv: in.csv
  expect: {read_csv: [[1, 2], [null, null]]}
  expect_log: ["in.csv:3 is an empty row", skip_empty_rows]

- case: a title, empty rows, a NULL text and a longer separator
  files: {in.csv: "Staff\na||b\n1|2||NA\n||\n"}
  steps:
    - read_csv:
        file: in.csv
        separator: "||"
        skip_lines: 1
        skip_empty_rows: true
        fields: [a, {name: b, null_if: NA}]
  expect: {read_csv: [["1|2", null]]}

- case: another separator is named
  files: {in.csv: "a;b\n1;2\n"}
  steps:
    - read_csv: in.csv
  error: ["in.csv:1", 'set "separator" to ";"']

- case: a title above the header is named
  files: {in.csv: "Staff\na,b\n1,2\n"}
  steps:
    - read_csv: in.csv
  error: ["in.csv:2", skip_lines]

- case: a missing column is named
  files: {in.csv: "hiredate,b\n1,2\n"}
  steps:
    - read_csv: {file: in.csv, fields: [hire_date]}
  error: ['no column "hire_date"', 'did you mean "hiredate"']

- case: a short row is an error on its own line, after quoted line breaks
  files: {in.csv: "a,b\n\"1\n\n\",2\n3\n"}
  steps:
    - read_csv: in.csv
  error: ["in.csv:5", "1 value, where the file has 2 columns"]

- case: a bad value names file, line, field and value
  files: {in.csv: "d\n01/02/2015\n31/02/2015\n"}
  steps:
    - read_csv: {file: in.csv, fields: [{name: d, type: date, format: dd/MM/yyyy}]}
  error: ['"31/02/2015"', 'in.csv:3, field "d"']

- case: bad rows take the error hop
  files: {in.csv: "n,s\n1,a\nx,b\n3,c,d\n4,e\n"}
  steps:
    - read_csv: {file: in.csv, fields: [{name: n, type: integer}, s]}
      on_error: {to: bad, codes_field: code}
    - pass:
      name: bad
  expect:
    read_csv: [[1, a], [4, e]]
    bad: [[null, b, CSVINPUT001], [null, null, CSVINPUT001]]

- case: a quote that never closes is an error
  files: {in.csv: "a,b\n1,2\n3,\"4\n5,6\n"}
  steps:
    - read_csv: in.csv
  error: ["in.csv:3", never closes]

- case: text after a closing quote is an error
  files: {in.csv: "a,b\n\"1\"x,2\n"}
  steps:
    - read_csv: in.csv
  error: ["in.csv:2", follows the closing quote]

- case: an empty file has no header
  files: {in.csv: ""}
  steps:
    - read_csv: in.csv
  error: the file is empty

- case: bytes of another character set are an error
  behaviour: kettle
  files: {in.csv: !!binary YQpjYWbpCg==}
  steps:
    - read_csv: {file: in.csv, fields: [a]}
  error: ['"caf<E9>" is not UTF-8', 'in.csv:2, field "a"', encoding]

- case: a character set by Java's name
  behaviour: kettle
  files: {in.csv: !!binary YQpjYWbpCg==}
  steps:
    - read_csv: {file: in.csv, fields: [a], encoding: Cp1252}
  expect: {read_csv: [[café]]}

- case: Kettle reads by place, fills short rows, cuts long ones and has no empty string
  behaviour: kettle
  files: {in.csv: "b,a\n1\n2,\"\",9\n\"3\"x, 4 \n"}
  steps:
    - read_csv: {file: in.csv, fields: [a, {name: b, trim: both}], row_number_field: n}
  expect: {read_csv: [["1", null, 1], ["2", null, 2], ['3"', "4", 3]]}

- case: Kettle's error row counts the bad values and names their types
  behaviour: kettle
  files: {in.csv: "n,m\nx,y\n"}
  steps:
    - read_csv: {file: in.csv, fields: [{name: n, type: integer, length: 3}, {name: m, type: number}]}
      on_error: {to: bad, count_field: count, fields_field: fields}
    - pass:
      name: bad
  expect: {bad: [[null, null, 2, "Integer(3)<binary-string>, Number<binary-string>"]]}

- case: Kettle takes two line end characters for one
  behaviour: kettle
  files: {in.csv: "1\n\n2\r\n\r\n3\n"}
  steps:
    - read_csv: {file: in.csv, header: false, fields: [a]}
  expect: {read_csv: [["1"], ["2"], [null], ["3"]]}

- case: Kettle's newline possible in fields
  behaviour: kettle
  files: {in.csv: "a,b\nx\ny,1\nz,2\n"}
  steps:
    - read_csv: {file: in.csv, fields: [a, b], unquoted_line_breaks: true}
  expect: {read_csv: [["x\ny", "1"], [z, "2"]]}

- case: a stray quote does not swallow rows under Kettle's rules
  behaviour: kettle
  files: {in.csv: "a,b\n\"1,2\n3,\"4\"\n"}
  steps:
    - read_csv: {file: in.csv, fields: [a, b]}
  error: ["in.csv:2", closes on a later line]

- case: file names come from a step, and an empty file does not end the list
  behaviour: kettle
  files: {a.csv: "n\n1\n", e.csv: "", b.csv: "n\n2\n3\n", list.csv: "f\na.csv\ne.csv\nb.csv\n"}
  steps:
    - read_csv: {file: list.csv, fields: [f]}
      name: list
    - read_csv:
        file_field: f
        keep_file_field: true
        row_number_field: row
        lazy: true
        fields: [{name: n, type: integer}]
      name: all
      from: [list]
  expect: {all: [[1, a.csv, 1], [2, b.csv, 1], [3, b.csv, 2]]}

- case: copies that share a file read each row once
  behaviour: kettle
  files: {in.csv: "n\n1\n2\n"}
  steps:
    - read_csv: {file: in.csv, fields: [n], shared_by_copies: true}
      copies: 2
  expect_unordered: {read_csv: [["1"], ["2"]]}

- case: an address that decant cannot read is refused by name
  steps:
    - read_csv: s3://bucket/in.csv
  error: 'cannot read from "s3:"'

- case: one character as both separator and quote reads whole lines
  behaviour: kettle
  files: {in.txt: "a,\"b\"\nc\n"}
  steps:
    - read_csv: {file: in.txt, header: false, separator: "`", quote: "`", fields: line}
  expect:
    read_csv: [['a,"b"'], [c]]

- case: without fields, finds the type that holds every value
  files:
    in.csv: |
      id,zip,price,day,at,ok,doubtful
      1,01234,1.50,2024-02-01,2024-02-01 10:00,true,01/02/2024
      2,98765,2,,2024-02-02,FALSE,03/04/2024
  steps:
    - read_csv: in.csv
      name: in
  expect_fields:
    in: id Integer, zip String, price BigNumber, day Date, at Timestamp, ok Boolean, doubtful String
  expect:
    in:
      - [1, "01234", "1.50", "2024-02-01T00:00:00Z", "2024-02-01T10:00:00Z", true, 01/02/2024]
      - [2, "98765", "2", null, "2024-02-02T00:00:00Z", false, 03/04/2024]
  expect_log: ['may be a date; "date_format" gives the pattern']

- case: date_format, decimal and null_if settle what inference leaves in doubt
  files:
    in.csv: "day;amount\n01/02/2024;1.234\nn/a;2.000\n"
  steps:
    - read_csv: {file: in.csv, separator: ";", date_format: dd/MM/yyyy, decimal: ",", null_if: n/a}
      name: in
  expect:
    in: [["2024-02-01T00:00:00Z", 1234], [null, 2000]]

- case: without fields, a first row of data is not taken for the header
  files:
    in.csv: "1,ann\n2,bob\n"
  steps:
    - read_csv: in.csv
  error: [the first row looks like data]

- case: infer_types turns inference off
  files:
    in.csv: "n\n1\n"
  steps:
    - read_csv: {file: in.csv, infer_types: false}
      name: in
  expect:
    in: [["1"]]
