- case: a file alone is RFC 4180 with a header
  files: {in.csv: &hard "a,\"b,c\"\n\"x\"\"y\",\"1\n2\"\n\"\",\nplain, z \n"}
  steps:
    - read_csv: in.csv
    - write_text: out/new.csv
  expect_files: {out/new.csv: *hard}

- case: without rows there is still a header
  files: {in.csv: "a,b\n"}
  steps:
    - read_csv: in.csv
    - write_text: out.csv
    - write_text: {file: none.csv, only_with_rows: true}
  expect_files: {out.csv: "a,b\n", none.csv: null}

- case: listed fields with formats, and a value that holds the separator
  files: {in.csv: "n,d,s\n1.5,2020-02-29,\n"}
  steps:
    - read_csv: {file: in.csv, fields: [{name: n, type: number}, {name: d, type: date}, s]}
    - write_text:
        file: out.csv
        line_end: dos
        last_line: END
        fields: [{name: d, format: dd.MM.yyyy}, {name: n, format: "0.00", decimal: ","}, {name: s, null_as: NA}]
  expect_files: {out.csv: "d,n,s\r\n29.02.2020,\"1,50\",NA\r\nEND\r\n"}

- case: the pattern that read a value does not round it on the way out
  files: {in.csv: "n;d\n1.234,567;31.01.2024\n"}
  steps:
    - read_csv:
        file: in.csv
        separator: ;
        fields:
          - {name: n, type: decimal, format: "#,##0.0", decimal: ",", grouping: .}
          - {name: d, type: date, format: dd.MM.yyyy}
    - write_text: out.csv
  expect_files: {out.csv: "n,d\n1234.567,2024-01-31\n"}

- case: parts count rows, and are numbered before the extension
  files: {in.csv: "n\n1\n2\n3\n4\n"}
  steps:
    - read_csv: in.csv
    - write_text: {file: out.csv, split_every: 2}
  expect_files: {out_0.csv: "n\n1\n2\n", out_1.csv: "n\n3\n4\n", out_2.csv: null}

- case: an append has one header, and starts on a line of its own
  files: {in.csv: "n\n2\n", old.csv: "n\n1"}
  steps:
    - read_csv: in.csv
    - write_text: {file: old.csv, append: true}
    - write_text: {file: new.csv, append: true}
    - write_text: {file: new.csv, append: true}
  expect_files: {old.csv: "n\n1\n2\n", new.csv: "n\n2\n2\n"}

- case: two steps cannot replace one file
  files: {in.csv: "n\n1\n"}
  steps:
    - read_csv: in.csv
    - write_text: out.csv
    - write_text: ./out.csv
  error: is written twice
  expect_files: {out.csv: null}

- case: a file can be rewritten from itself
  files: {in.csv: "a,b\n1,2\n"}
  steps:
    - read_csv: in.csv
    - write_text: {file: in.csv, fields: [b]}
  expect_files: {in.csv: "b\n2\n"}

- case: fixed width
  files: {in.csv: "name,n\nZoë,1\n,22\n"}
  steps:
    - read_csv: in.csv
    - write_text: {file: out.txt, separator: "", pad: true, fields: [{name: name, length: 5}, {name: n, length: 2}]}
  expect_files: {out.txt: "name n \nZoë  1 \n     22\n"}

- case: a value too long for its width is an error
  files: {in.csv: "name\nAlexander\n"}
  steps:
    - read_csv: in.csv
    - write_text: {file: out.txt, pad: true, fields: [{name: name, length: 5}]}
  error: ['"Alexander" does not fit', 'field "name"']

- case: without a quote, a separator in a value is an error
  files: {in.csv: "a\n\"x,y\"\n"}
  steps:
    - read_csv: in.csv
    - write_text: {file: out.csv, quote: ""}
  error: holds a separator

- case: character sets
  behaviour: kettle
  files: {in.csv: "a\né\n"}
  steps:
    - read_csv: {file: in.csv, fields: [a]}
    - write_text: {file: latin, encoding: ISO-8859-1}
    - write_text: {file: wide, encoding: UTF-16}
  expect_files: {latin: !!binary YQrpCg==, wide: !!binary /v8AYQAKAOkACg==}

- case: a character that the set lacks is an error
  behaviour: kettle
  files: {in.csv: "a\nŁódź\n"}
  steps:
    - read_csv: {file: in.csv, fields: [a]}
    - write_text: {file: out, encoding: ISO-8859-1}
  error: ['"Łódź" cannot be written in ISO-8859-1', 'field "a"']
  expect_files: {out: null}

- case: Kettle quotes strings only, and never an empty one or for a line break
  behaviour: kettle
  files: {in.csv: "s,n\n\"a,\"\"b\",1234\n\"c\nd\",\n,1\n"}
  steps:
    - read_csv: {file: in.csv, fields: [s, {name: n, type: integer, format: "#,###"}]}
    - write_text: needed
    - write_text: {file: always, quote_strings: true}
    - write_text: {file: never, quote_where_needed: false}
  expect_files:
    needed: "s,n\n\"a,\"\"b\",1,234\nc\nd,\n,1\n"
    always: "\"s\",n\n\"a,\"\"b\",1,234\n\"c\nd\",\n,1\n"
    never: "s,n\na,\"b,1,234\nc\nd,\n,1\n"

- case: Kettle pads and cuts strings to their length
  behaviour: kettle
  files: {in.csv: "a,b,n\nx,,7\nabcdef,y,\n"}
  steps:
    - read_csv: {file: in.csv, fields: [a, b, {name: n, type: integer}]}
    - write_text:
        file: out
        fields: [{name: a, length: 3}, {name: b, length: 2}, {name: n, length: 3, null_as: "-"}]
  expect_files: {out: "a,b,n\nx  ,  , 007\nabc,y ,-\n"}
  expect_log: '"a" are cut'

- case: Kettle's parts count the header and the footer
  behaviour: kettle
  files: {in.csv: "n\n1\n2\n3\n"}
  steps:
    - read_csv: {file: in.csv, fields: [n]}
    - write_text: {file: out, extension: txt, split_every: 4, footer: true, last_line: END, copy_in_name: true}
  expect_files: {out_0_0.txt: "n\n1\n2\nn\n", out_0_1.txt: "n\n3\nn\nEND"}

- case: Kettle writes no header without rows, or on an append that it opened at the start
  behaviour: kettle
  files: {none.csv: "n\n", in.csv: "n\n1\n"}
  steps:
    - read_csv: {file: none.csv, fields: [n]}
    - write_text: empty
    - read_csv: {file: in.csv, fields: [n]}
    - write_text: {file: early, append: true}
    - write_text: {file: late, append: true, only_with_rows: true}
  expect_files: {empty: "", early: "1\n", late: "n\n1\n"}

- case: a field names each row's file
  behaviour: kettle
  files: {in.csv: "f,n\nd/a,1\nd/b,2\nd/a,3\n"}
  steps:
    - read_csv: {file: in.csv, fields: [f, n]}
    - write_text: {file_field: f, extension: txt, fields: [n], last_line: END}
  expect_files: {d/a.txt: "n\n1\n3\nEND", d/b.txt: "n\n2\n"}

- case: a lazy text is written as it was read where Kettle finds its format unchanged
  behaviour: kettle
  files: {in.csv: "i,n,m,d,b\n007,1.5,1.5,2020-2-3,true\n"}
  steps:
    - read_csv:
        file: in.csv
        lazy: true
        fields:
          - {name: i, type: integer, format: "#", grouping: ","}
          - {name: n, type: number, format: "0.00", grouping: ","}
          - {name: m, type: number, format: "0.00"}
          - {name: d, type: date, format: yyyy-MM-dd}
          - {name: b, type: boolean}
    - write_text: {file: same, header: false}
    - write_text: {file: dump, header: false, unformatted: true}
    - write_text: {file: other, header: false, fields: [{name: d, format: dd.MM.yy}]}
  expect_files:
    same: "7,1.5,1.50,2020-2-3,true\n"
    dump: "007,1.5,1.5,2020-2-3,true\n"
    other: "03.02.20\n"

- case: a fast dump prints values as Java does
  behaviour: kettle
  files: {in.csv: "n,d,t,b,x\n10000000,2020-02-03,2020-02-03 04:05:06.12,Y,0.00000012\n"}
  steps:
    - read_csv:
        file: in.csv
        fields:
          - {name: n, type: number}
          - {name: d, type: date, format: yyyy-MM-dd}
          - {name: t, type: timestamp}
          - {name: b, type: boolean}
          - {name: x, type: decimal}
    - write_text: {file: out, header: false, unformatted: true}
  expect_files: {out: "1.0E7,Mon Feb 03 00:00:00 UTC 2020,2020-02-03 04:05:06.12,true,1.2E-7\n"}

- case: a missing folder is an error unless it may be made
  files: {in.csv: "n\n1\n"}
  steps:
    - read_csv: in.csv
    - write_text: {file: gone/out.csv, create_folder: false}
  error: there is no folder
