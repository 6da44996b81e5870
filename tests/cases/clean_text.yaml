- case: makes its changes in order, and none to an empty string
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [" o'neil 12\t", " ", null]}
    - clean_text:
        - {field: s, trim: both, case: upper, pad: left, pad_with: ab, pad_to: 12, as: a}
        - {field: s, trim: right, capitalize: true, escape: escape_sql, remove: spaces, as: b}
        - {field: s, trim: both, pad: right, pad_with: "90", pad_to: 12, digits: only, as: c}
        - {field: s, trim: left, escape: cdata, digits: remove, remove: tabs}
  expect:
    clean_text:
      - ["<![CDATA[o'neil ]]>", "babO'NEIL 12", "O''Neil12", "12909"]
      - ["", "", "", ""]
      - [null, null, null, null]

- case: Kettle's second rule for a field starts from the value that came in
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [" a"]}
    - clean_text: [{field: s, trim: both}, {field: s, case: upper}]
  expect:
    clean_text: [[" A"]]

- case: otherwise it sees what the first did
  steps:
    - rows: {fields: s, data: [" é"]}
    - clean_text: [{field: s, trim: both}, {field: s, case: upper}]
  expect:
    clean_text: [[É]]

- case: refuses a length to pad to without a side
  steps:
    - rows: {fields: s, data: [a]}
    - clean_text: [{field: s, pad_to: 5}]
  error: ['"pad_to" needs "pad"']
