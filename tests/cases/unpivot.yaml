- case: gives a row for each field, in a type that holds them all
  steps:
    - rows:
        fields: [id, {name: jan, type: integer}, {name: feb, type: number}]
        data: [[x, 1, 2.5], [y, null, 4]]
    - unpivot: {fields: [jan, feb], label_field: month}
  expect:
    unpivot: [[x, jan, 1.0], [x, feb, 2.5], [y, jan, null], [y, feb, 4.0]]
  expect_fields:
    unpivot: id String, month String, value Number

- case: fills several fields for each label, by name
  steps:
    - rows: {fields: [q1, p1, p2], data: [[5, 10, 20]]}
    - unpivot:
        fields:
          - {name: q1, label: one, into: quantity}
          - {name: p1, label: one, into: price}
          - {name: p2, label: two, into: price}
  expect:
    unpivot: [[one, "5", "10"], [two, null, "20"]]

- case: Kettle fills them from the left
  behaviour: kettle
  steps:
    - rows: {fields: [q1, p1, p2], data: [[5, 10, 20]]}
    - unpivot:
        fields:
          - {name: q1, label: one, into: quantity}
          - {name: p1, label: one, into: price}
          - {name: p2, label: two, into: price}
  expect:
    unpivot: [[one, "5", "10"], [two, "20", null]]

- case: refuses an integer that would be rounded among numbers
  steps:
    - rows: {fields: [{name: a, type: integer}, {name: b, type: number}], data: [[9007199254740993, 1.5]]}
    - unpivot: {fields: [a, b]}
  error: [9007199254740993 would be rounded]
