- case: looks back and ahead within each group
  behaviour: kettle
  steps:
    - rows: {fields: [g, v], data: [[x, a], [x, b], [x, c], [x, d], [y, e], [z, f], [z, g], [z, h], [z, i]]}
    - lag_lead:
        by: g
        fields: [{name: before, field: v}, {name: later, field: v, function: lead, rows: 2}]
  expect:
    lag_lead:
      - [x, a, null, c]
      - [x, b, a, d]
      - [x, c, b, null]
      - [x, d, c, null]
      - [y, e, null, null]
      - [z, f, null, h]
      - [z, g, f, i]
      - [z, h, g, null]
      - [z, i, h, null]
