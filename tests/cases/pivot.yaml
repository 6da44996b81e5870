- case: combines the rows of each key in every way, and keeps the last row's other fields
  behaviour: kettle
  steps:
    - rows:
        fields: [id, note, k, v]
        data:
          - [x, n1, a, 1]
          - [x, n2, a, null]
          - [x, n3, a, 4]
          - [x, n4, other, text]
          - [y, n5, b, 7]
          - [z, n6, a, 9]
    - pivot:
        by: id
        key_field: k
        fields:
          - {name: last, key: a, field: v, type: integer}
          - {name: sum, key: a, field: v, type: integer, function: sum}
          - {name: mean, key: a, field: v, type: integer, function: average}
          - {name: min, key: a, field: v, type: number, function: min}
          - {name: max, key: a, field: v, type: string, function: max}
          - {name: rows, key: a, field: v, type: integer, function: count_rows}
          - {name: list, key: a, field: v, type: string, function: concat_comma}
          - {name: b, key: b, field: v}
  expect:
    pivot:
      - [x, n4, 4, 5, 2, 1.0, "4", 3, "1,null,4", null]
      - [y, n5, null, null, null, null, null, 0, null, "7"]
      - [z, n6, 9, 9, 9, 9.0, "9", 1, "9", null]

- case: reads a date by the new field's format, matches an Integer key, and makes NULL zero if asked
  behaviour: kettle
  args: [-p, KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO=Y]
  steps:
    - rows: {fields: [{name: k, type: integer}, v], data: [[1, 31.01.2020]]}
    - pivot:
        key_field: k
        fields:
          - {name: day, key: 1, field: v, type: date, format: dd.MM.yyyy}
          - {name: amount, key: 2, field: v, type: integer}
  expect:
    pivot: [["2020-01-31T00:00:00Z", 0]]

- case: a field's name is its key, and its type is that of the values
  steps:
    - rows: {fields: [k, {name: v, type: integer}], data: [[jan, 1], [jan, 2], [feb, 5]]}
    - pivot:
        key_field: k
        fields: [{name: jan, field: v, function: average}, {name: feb, field: v}]
  expect:
    pivot: [[1.5, 5]]

- case: refuses groups that are not adjacent
  steps:
    - rows: {fields: [id, k, v], data: [[x, a, 1], [y, a, 2], [x, b, 3]]}
    - pivot: {by: id, key_field: k, fields: {name: a, field: v}}
  error: is not sorted

- case: numeric keys match by value
  steps:
    - rows: {fields: [g, {name: k, type: decimal}, v], data: [[a, "1.0", x], [a, null, y]]}
    - pivot: {by: g, key_field: k, fields: [{name: one, key: 1, field: v}]}
  expect:
    pivot: [[a, x]]
