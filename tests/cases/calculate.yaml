- case: Kettle works in the type of the first argument
  behaviour: kettle
  steps:
    - rows:
        fields: [{name: n, type: integer}, {name: x, type: number}]
        data: [[7, 1.5], [null, 1]]
    - calculate:
        - {name: two, function: constant, a: "2", type: integer, temporary: true}
        - {name: product, function: multiply, a: n, b: x}
        - {name: reversed, function: multiply, a: x, b: n}
        - {name: half, function: divide, a: n, b: two}
        - {name: rest, function: remainder, a: n, b: x}
        - {name: text, function: add, a: x, b: n, type: string, format: "0.00"}
        - {name: either, function: coalesce, a: n, b: x}
  expect_fields:
    calculate: n Integer, x Number, product Number, reversed Number, half Number, rest Number,
      text String, either Integer
  expect:
    calculate: [[7, 1.5, 14, 10.5, 3, 1, "8.50", 7], [null, 1, null, null, null, null, null, 1]]

- case: otherwise the widest type is used
  steps:
    - rows:
        fields: [{name: n, type: integer}, {name: m, type: integer}, {name: d, type: decimal}]
        data: [[3, 4, "-0.10"]]
    - calculate:
        - {name: product, function: multiply, a: n, b: d}
        - {name: quotient, function: divide, a: n, b: m}
        - {name: third, function: divide, a: d, b: n}
        - {name: sum, function: add3, a: n, b: m, c: d}
        - {name: less, function: subtract, a: n, b: m}
        - {name: size, function: abs, a: d}
        - {name: squared, function: square, a: n}
        - {name: root, function: square_root, a: m}
        - {name: side, function: hypotenuse, a: n, b: m}
        - {name: share, function: percent_of, a: n, b: m}
        - {name: up, function: add_percent, a: n, b: m}
        - {name: down, function: subtract_percent, a: n, b: m}
        - {name: mixed, function: add_product, a: n, b: m, c: m}
        - {name: same, function: copy, a: d}
  expect:
    calculate:
      - [3, 4, "-0.10", "-0.30", 0.75, "-0.03333333333333333333333333333333333", "6.90", -1, "0.10",
         9, 2, 5, 75, 3.12, 2.88, 19, "-0.10"]

- case: variables set the precision of a division
  behaviour: kettle
  args: [-p, KETTLE_BIGDECIMAL_DIVISION_PRECISION=3, -p, KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE=DOWN]
  steps:
    - rows: {fields: [{name: a, type: decimal}, {name: b, type: integer}], data: [[2, 3]]}
    - calculate: [{name: q, function: divide, a: a, b: b, type: decimal}]
  expect:
    calculate: [["2", 3, "0.666"]]

- case: rounds halves by each mode
  behaviour: kettle
  steps:
    - rows:
        fields: [{name: x, type: number}, {name: places, type: integer}, {name: mode, type: integer}]
        data: [[-2.5, 0, 6], [2.675, 2, 1], [-1250, -2, 3]]
    - calculate:
        - {name: a, function: round, a: x}
        - {name: b, function: round_half_ceiling, a: x}
        - {name: c, function: round_to, a: x, b: places}
        - {name: d, function: round_half_ceiling_to, a: x, b: places}
        - {name: e, function: round_by_mode, a: x, b: mode}
        - {name: f, function: round_by_mode_to, a: x, b: places, c: mode}
        - {name: g, function: ceiling, a: x}
        - {name: h, function: floor, a: x}
    - select: {remove: [x, places, mode]}
  expect:
    select:
      - [-3, -2, -3, -2, -2, -2, -2, -3]
      - [3, 3, 2.68, 2.68, 2, 2.67, 3, 2]
      - [-1250, -1250, -1300, -1200, -1250, -1300, -1250, -1250]

- case: takes dates apart
  behaviour: kettle
  steps:
    - rows: {fields: {name: t, type: date}, data: ["2021/01/03 04:05:06.000"]}
    - calculate:
        - {name: a, function: year, a: t}
        - {name: b, function: quarter, a: t}
        - {name: c, function: month, a: t}
        - {name: d, function: week, a: t}
        - {name: e, function: iso_week, a: t}
        - {name: f, function: iso_year, a: t}
        - {name: g, function: day_of_year, a: t}
        - {name: h, function: day_of_month, a: t}
        - {name: i, function: day_of_week, a: t}
        - {name: j, function: hour, a: t}
        - {name: k, function: minute, a: t}
        - {name: l, function: second, a: t}
    - select: {remove: t}
  expect:
    select: [[2021, 1, 1, 2, 53, 2020, 3, 3, 1, 4, 5, 6]]

- case: moves and subtracts dates across a change of the clocks
  behaviour: kettle
  env: {TZ: Europe/Berlin}
  steps:
    - rows:
        fields: [{name: t, type: date}, {name: n, type: integer}, time]
        data: [["2021/03/31 12:00:00.000", -13, "01:30:00"], [null, 1, null]]
    - calculate:
        - {name: months, function: add_months, a: t, b: n}
        - {name: days, function: add_days, a: t, b: n}
        - {name: hours, function: add_hours, a: t, b: n}
        - {name: minutes, function: add_minutes, a: t, b: n}
        - {name: seconds, function: add_seconds, a: t, b: n}
        - {name: midnight, function: start_of_day, a: t}
        - {name: later, function: add_time, a: midnight, b: time}
        - {name: a, function: days_since, a: t, b: days}
        - {name: b, function: hours_since, a: t, b: days}
        - {name: c, function: working_days_since, a: days, b: t}
        - {name: d, function: minutes_since, a: t, b: later}
        - {name: e, function: seconds_since, a: minutes, b: t}
        - {name: f, function: milliseconds_since, a: t, b: seconds}
    - select: {remove: [t, n, time]}
  expect:
    select:
      - ["2020-02-29T11:00:00Z", "2021-03-18T11:00:00Z", "2021-03-30T21:00:00Z",
         "2021-03-31T09:47:00Z", "2021-03-31T09:59:47Z", "2021-03-30T22:00:00Z",
         "2021-03-30T23:30:00Z", 13, 312, -10, 630, -780, 13000]
      - [null, null, null, null, null, null, null, null, null, null, null, null, null]

- case: changes texts
  behaviour: kettle
  args: [-p, WHO=Ann]
  steps:
    - rows:
        fields: [t, lines, {name: n, type: integer}, greeting]
        data: [["o'NEIL ß 42", "a\tb\r\nc", 2, "Hi ${WHO}"], [null, null, null, null]]
    - calculate:
        - {name: a, function: upper, a: t}
        - {name: b, function: lower, a: t}
        - {name: c, function: capitalize, a: b}
        - {name: d, function: length, a: t}
        - {name: e, function: keep_digits, a: t}
        - {name: f, function: remove_digits, a: t}
        - {name: g, function: remove_cr, a: lines}
        - {name: h, function: remove_lf, a: lines}
        - {name: i, function: remove_crlf, a: lines}
        - {name: j, function: remove_tabs, a: lines}
        - {name: k, function: multiply, a: e, b: n, type: string}
        - {name: l, function: add, a: e, b: n, type: string}
        - {name: m, function: substitute_variables, a: greeting}
    - select: {remove: [t, lines, n, greeting, c]}
  expect:
    select:
      - ["O'NEIL SS 42", "o'neil ß 42", 11, "42", "o'NEIL ß ", "a\tb\nc", "a\tb\rc", "a\tbc",
         "ab\r\nc", "4242", "422", Hi Ann]
      - [null, null, 0, null, null, null, null, null, null, null, null, null]

- case: escapes and encodes texts, and reads them back
  steps:
    - rows: {fields: t, data: ["<é'&]]>"]}
    - calculate:
        - {name: xml, function: escape_xml, a: t}
        - {name: html, function: escape_html, a: t}
        - {name: sql, function: escape_sql, a: t}
        - {name: cdata, function: cdata, a: t}
        - {name: bytes, function: bytes_to_hex, a: t}
        - {name: units, function: characters_to_hex, a: t}
        - {name: a, function: unescape_xml, a: xml}
        - {name: b, function: unescape_html, a: html}
        - {name: c, function: hex_to_bytes, a: bytes}
        - {name: d, function: hex_to_characters, a: units}
    - filter: a = t and b = t and c = t and d = t
    - select: [xml, html, sql, cdata, bytes, units]
  expect:
    select:
      - ["&lt;&#233;&apos;&amp;]]&gt;", "&lt;&eacute;'&amp;]]&gt;", "<é''&]]>",
         "<![CDATA[<é'&]]]]><![CDATA[>]]>", 3CE927265D5D3E, 003C00E900270026005D005D003E]

- case: measures likeness and sound
  steps:
    - rows: {fields: [a, b], data: [[thomas, Thmoas], [ashcraft knight, xy]]}
    - calculate:
        - {name: c, function: levenshtein, a: a, b: b}
        - {name: d, function: damerau_levenshtein, a: a, b: b}
        - {name: e, function: needleman_wunsch, a: a, b: b}
        - {name: f, function: capitalize, a: a}
        - {name: g, function: jaro, a: f, b: b, type: string, format: "0.0000"}
        - {name: h, function: jaro_winkler, a: f, b: b, type: string, format: "0.0000"}
        - {name: i, function: soundex, a: a}
        - {name: j, function: refined_soundex, a: b}
        - {name: k, function: metaphone, a: a}
        - {name: l, function: double_metaphone, a: a}
    - select: {remove: [a, b]}
  expect:
    select:
      - [3, 2, -2, Thomas, "0.9444", "0.9556", T520, T60803, 0MS, TMS]
      - [15, 15, -15, Ashcraft Knight, "0.0000", "0.0000", A261, X50, AXKR, AXKR]

- case: examines files, and may pass over one that is missing
  behaviour: kettle
  files: {abc.txt: abc}
  steps:
    - rows: {fields: file, data: [abc.txt, missing.txt]}
    - calculate:
        file_must_exist: false
        fields:
          - {name: a, function: file_crc32, a: file}
          - {name: b, function: file_adler32, a: file}
          - {name: c, function: file_md5, a: file}
          - {name: d, function: file_sha1, a: file}
          - {name: e, function: file_content, a: file}
          - {name: f, function: file_charset, a: file}
          - {name: g, function: file_is_xml, a: file}
  expect:
    calculate:
      - [abc.txt, 891568578, 38600999, 900150983cd24fb0d6963f7d28e17f72,
         a9993e364706816aba3e25717850c26c9cd0d89d, YWJj, US-ASCII, false]
      - [missing.txt, 0, 0, null, null, null, null, false]

- case: a missing file is an error by default
  steps:
    - rows: {fields: file, data: [missing.txt]}
    - calculate: [{name: sum, function: file_md5, a: file}]
  error: [missing.txt, No such file]

- case: tells well-formed XML from other text
  steps:
    - rows:
        fields: t
        data: ["<a b='1'>&lt;<c/></a>", "<a/><a/>", "<a>&</a>", "<a b='1' b='2'/>", "<a/>x", "<a>"]
    - calculate: [{name: good, function: is_xml, a: t}]
    - select: good
  expect:
    select: [[true], [false], [false], [false], [false], [false]]

- case: an Integer does not wrap around
  behaviour: kettle
  steps:
    - rows: {fields: {name: n, type: integer}, data: [4000000000]}
    - calculate: [{name: big, function: square, a: n}]
  error: [too large for an Integer, field "big"]

- case: an error hop takes exactly the rows that fail
  steps:
    - rows: {fields: {name: d, type: decimal}, data: [1, 0, 2, 3, 0]}
    - calculate: [{name: one, function: divide, a: d, b: d}]
      on_error: bad
    - {pass: null, name: bad}
  expect:
    calculate: [["1", "1"], ["2", "1"], ["3", "1"]]
    bad: [["0", division by zero, one], ["0", division by zero, one]]

- case: multiplies fields that were read lazily
  behaviour: kettle
  files:
    in.csv: "price,count\n1.50,03\n"
  steps:
    - read_csv:
        file: in.csv
        lazy: true
        fields: [{name: price, type: number}, {name: count, type: integer}]
    - calculate: [{name: total, function: add_product, a: price, b: price, c: count}]
  expect:
    calculate: [[1.5, 3, 6]]

- case: dividing integers by zero gives no infinity
  steps:
    - rows: {fields: {name: n, type: integer}, data: [0]}
    - calculate: [{name: share, function: divide, a: n, b: n}]
  error: division by zero

- case: a function needs all its arguments
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1]}
    - calculate: [{name: sum, function: add, a: n}]
  error: the function add needs a field as "b"

- case: refuses an argument that the function does not use
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1]}
    - calculate: [{name: s, function: add, a: n, b: n, c: n}]
  error: ['the function add takes no field as "c"']

- case: coalesce of a date and a timestamp keeps the microseconds
  steps:
    - rows:
        fields: [{name: d, type: date}, {name: at, type: timestamp}]
        data: [[null, "2020-01-01T10:00:00.123456"]]
    - calculate: [{name: first, function: coalesce, a: d, b: at}]
    - select: [first]
  expect:
    select: [["2020-01-01T10:00:00.123456Z"]]

- case: coalesce refuses to round an integer among numbers
  steps:
    - rows:
        fields: [{name: x, type: number}, {name: id, type: integer}]
        data: [[1.5, 9007199254740995], [null, 9007199254740993]]
    - calculate: [{name: either, function: coalesce, a: x, b: id}]
  error: [9007199254740993 would be rounded, either]
