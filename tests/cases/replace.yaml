- case: replaces plain text and patterns, each rule after the last
  steps:
    - rows: {fields: s, data: ["a.b A.b", "", null]}
    - replace:
        - {field: s, find: a.b, with: '$1\'}
        - {field: s, find: '(\w)\.(\w)', with: $2$1, regex: true, as: t}
  expect:
    replace: [['$1\ A.b', '$1\ bA'], ["", ""], [null, null]]

- case: Kettle ignores the case of ASCII only, and finds whole words in any script
  behaviour: kettle
  steps:
    - rows: {fields: s, data: ["É é CAF café"]}
    - replace:
        - {field: s, find: é, with: e, case_sensitive: false, unicode: false, as: a}
        - {field: s, find: caf, with: x, case_sensitive: false, whole_word: true, as: b}
        - {field: s, find: " ", with: x, remove: true}
  expect:
    replace: [[ÉéCAFcafé, É e CAF cafe, É é x café]]

- case: a NULL replacement makes a whole match NULL, and a faulty one rejects its row
  behaviour: kettle
  steps:
    - rows: {fields: [s, by], data: [[a, null], [ab, null], [ab, $], [b, $], [ab, $0$0]]}
    - replace: [{field: s, find: a, with_field: by}]
      on_error: bad
    - {pass: null, name: bad}
  expect:
    replace: [[null, null], [ab, null], [b, $], [aab, $0$0]]
    bad: [[ab, $, the replacement "$" has a dollar sign that no group follows, s]]

- case: gives up on a pattern that backtracks without end
  steps:
    - rows: {fields: s, data: ["aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"]}
    - replace: [{field: s, find: '^(\w+\s?)+$', regex: true}]
  error: [gave up, backtracks too much]

- case: takes only Strings
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1]}
    - replace: [{field: n, find: "1"}]
  error: ['"n" has the type Integer']

- case: whole words hold for each alternative of a regular expression
  steps:
    - rows: {fields: s, data: [cat catalog hotdog dog]}
    - replace: [{field: s, find: "cat|dog", with: pet, regex: true, whole_word: true}]
  expect:
    replace: [[pet catalog hotdog pet]]
