- case: finds each type, uses the fields above, and passes NULL on
  steps:
    - rows:
        fields: [{name: price, type: decimal}, {name: n, type: integer}, {name: sold, type: date}]
        data: [["1.50", 3, 2020-02-28], [null, 0, null]]
    - formula:
        - {name: total, value: "[price] * [n]"}
        - {name: size, value: 'IF(IFNA([total]; 0) > 4; "large"; "small")'}
        - {name: due, value: "[sold] + 2"}
        - {name: any, value: "IF([n]; TRUE(); FALSE())"}
        - {replace: n, value: "[n] / 2"}
  expect:
    formula:
      - ["1.50", 1, "2020-02-28T00:00:00Z", "4.50", large, "2020-03-01T00:00:00Z", true]
      - [null, 0, null, null, small, null, false]
  expect_fields:
    formula: price BigNumber, n Integer, sold Date, total BigNumber, size String, due Date, any Boolean

- case: rejects a row whose text is no number
  steps:
    - rows: {fields: s, data: ["2", two]}
    - formula: [{name: n, value: "[s] + 1", type: integer}]
      on_error: bad
    - {pass: null, name: bad}
  expect:
    formula: [["2", 3]]
    bad: [[two, '"two" is neither a number nor a date', n]]

- case: converts results as Kettle does, and sees a field below as NULL
  behaviour: kettle
  steps:
    - rows: {fields: {name: at, type: timestamp}, data: ["2020-02-29 01:02:03.0"]}
    - formula:
        - {name: a, value: "ISBLANK([b])", type: boolean}
        - {name: b, value: "2 * 5", type: string}
        - {name: c, value: "-7 / 2", type: integer}
        - {name: d, value: 'YEAR([at]) & "/01/01 00:00:00.000"', type: date}
  expect:
    formula: [["2020-02-29T01:02:03Z", true, "10.0", -3, "2020-01-01T00:00:00Z"]]

- case: names a field that is not there
  steps:
    - rows: {fields: price, data: ["1"]}
    - formula: [{name: x, value: "[prize]"}]
  error: [prize, 'did you mean "price"']

- case: a choice among values cuts none of them
  steps:
    - rows: {fields: {name: n, type: number}, data: [12.75]}
    - formula:
        - {name: a, value: "IFNA([n]; 0)"}
        - {name: b, value: "IF(ISBLANK([n]); 0; [n])"}
        - {name: c, value: "CHOOSE(2; 1; [n])"}
        - {name: d, value: "CHOOSE([n] / [n]; 1; 2)"}
  expect:
    formula: [[12.75, 12.75, 12.75, 12.75, 1]]
  expect_fields:
    formula: n Number, a Number, b Number, c Number, d Integer

- case: DATEDIF counts the days since the last whole month
  steps:
    - rows: {fields: s, data: [x]}
    - formula:
        - {name: a, value: 'DATEDIF(DATE(2021;2;20); DATE(2021;3;5); "md")'}
        - {name: b, value: 'DATEDIF(DATE(2021;1;31); DATE(2021;3;1); "md")'}
        - {name: c, value: 'DATEDIF(DATE(2020;11;20); DATE(2021;1;5); "md")'}
  expect:
    formula: [[x, 13, 1, 16]]

- case: keeps a timestamp's nanoseconds
  steps:
    - rows:
        fields: [{name: a, type: timestamp}, {name: b, type: timestamp}]
        data: [["1969-12-30T23:59:59.9999996", "1969-12-30T23:59:59.999999601"]]
    - formula:
        - {name: chosen, value: "IF([a] < [b]; [b]; [a])"}
        - {name: later, value: "[a] + 1 + 1/24"}
        - {name: day, value: "DAY([a] + 1)"}
        - {name: latest, value: "MAX([a]; [b])", type: timestamp}
        - {name: same, value: "DATETIMEVALUE([b])"}
        - {name: joined, value: '"at " & [a]'}
        - {name: text, value: "[a]", type: string}
        - {name: equal, value: '[a] = "1969-12-30 23:59:59.9999996"'}
        - {name: read, value: 'DATETIMEVALUE("2020-01-02T03:04:05.000006")', type: timestamp}
    - select: {remove: [a, b]}
  expect:
    select:
      - - "1969-12-30T23:59:59.999999601Z"
        - "1970-01-01T00:59:59.9999996Z"
        - 31
        - "1969-12-30T23:59:59.999999601Z"
        - "1969-12-30T23:59:59.999999601Z"
        - at 1969-12-30T23:59:59.9999996
        - "1969-12-30T23:59:59.9999996"
        - true
        - "2020-01-02T03:04:05.000006Z"

- case: rounds a spreadsheet's count of days to the millisecond
  steps:
    - rows: {fields: {name: days, type: number}, data: [43859.041666666664]}
    - formula: [{name: at, value: "[days]", type: timestamp}]
  expect:
    formula: [[43859.041666666664, "2020-01-29T01:00:00Z"]]

- case: refuses to round an integer that it chooses among numbers
  steps:
    - rows:
        fields: [{name: id, type: integer}, {name: n, type: number}]
        data: [[9007199254740992, 1.5], [9007199254740993, 1.5]]
    - formula: [{name: x, value: "IFNA([id]; [n])"}]
  error: [9007199254740993 would be rounded, "`type` to decimal"]
