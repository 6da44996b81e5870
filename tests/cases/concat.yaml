- case: joins values as they print, and quotes nothing unless asked
  steps:
    - rows: {fields: [a, {name: n, type: integer}, b], data: [["x y", 1, z], [null, null, ""]]}
    - concat: {fields: [a, {name: n, format: "000", null_as: "-"}, b], separator: " ", as: c, remove: true}
  expect:
    concat: [[x y 001 z], [" - "]]

- case: Kettle pads Strings to their length, and can add rows around the others
  behaviour: kettle
  steps:
    - rows: {fields: [a, b], data: [[x, "y;"]]}
    - concat:
        fields: [{name: a, length: 3}, b]
        separator: ;
        quote: '"'
        as: c
        header: true
        last_line: end
  expect:
    concat: [[null, null, a;b], [x, y;, 'x  ;"y;"'], [null, null, end]]

- case: Kettle's fast dump prints as Java does, and a name that is taken is overwritten
  behaviour: kettle
  steps:
    - rows: {fields: [a, {name: n, type: number}], data: [[null, 10000000]]}
    - concat: {as: a, unformatted: true, quote: "'", quote_strings: true, separator: ","}
  expect:
    concat: [["'','1.0E7'", 10000000.0, null]]

- case: a String that was read lazily is joined untrimmed, and is trimmed for other steps
  behaviour: kettle
  files:
    in.csv: "a,b\n x , y \n"
  steps:
    - read_csv: {file: in.csv, lazy: true, fields: [{name: a, trim: both}, {name: b, trim: both}]}
    - concat: {fields: [a, {name: b, trim: right}], separator: "|", as: c}
    - sort: b
    - java_expression: [{name: n, value: a.length() + b.length(), type: integer}]
  expect:
    java_expression: [[x, y, " x |y", 2]]
