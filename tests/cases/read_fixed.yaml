- case: cuts records by bytes, with any line end
  files: {in.dat: "nameno\r\nZoë 1\r\nBo  12\n"}
  steps:
    - read_fixed:
        file: in.dat
        header: true
        fields: [{name: name, width: 4, trim: right}, {name: n, width: 2, type: integer}]
  expect: {read_fixed: [[Zoë, 1], [Bo, 12]]}

- case: records need no line ends, and may be in EBCDIC
  files: {in.dat: !!binary wfHC8g==}
  steps:
    - read_fixed:
        file: in.dat
        line_ends: false
        encoding: IBM037
        fields: [{name: a, width: 1}, {name: n, width: 1, type: integer}]
  expect: {read_fixed: [[A, 1], [B, 2]]}

- case: a line of another length is an error
  files: {in.dat: "abc\nab\nabc\n"}
  steps:
    - read_fixed: {file: in.dat, fields: [{name: a, width: 3}]}
  error: ["in.dat:2", record 2 is not 3 bytes long]

- case: Kettle reads on by its widths, and takes a short last record
  behaviour: kettle
  files: {in.dat: "abcd\nef\ng"}
  steps:
    - read_fixed: {file: in.dat, lazy: true, fields: [{name: a, width: 2}]}
  expect: {read_fixed: [[ab], [cd], [ef], [g]]}
  expect_log: [record 1 is not 2 bytes long]

- case: blanks are NULL, and a bad value names its record
  files: {in.dat: "  \n1x\n"}
  steps:
    - read_fixed: {file: in.dat, fields: [{name: n, width: 2, type: integer}]}
  error: ["in.dat:2", '"1x"']

- case: an empty file has no rows
  files: {in.dat: ""}
  steps:
    - read_fixed: {file: in.dat, fields: [{name: a, width: 2}]}
  expect: {read_fixed: []}
