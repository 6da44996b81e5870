- case: groups adjacent rows, so unsorted keys come again as in Kettle
  behaviour: kettle
  steps:
    - rows:
        fields: [k, {name: n, type: integer}]
        data: [[a, null], [a, 4], [a, 1], [a, 4], [b, null], [a, 7]]
    - group_sorted:
        by: k
        aggregates:
          - {name: sum, function: sum, field: n}
          - {name: min, function: min, field: n}
          - {name: distinct, function: count_distinct, field: n}
          - {name: rank, function: percentile_nearest_rank, field: n, argument: 30}
          - {name: list, function: concat, field: n, argument: "$[2B]"}
          - {name: running, function: running_sum, field: n}
  expect:
    group_sorted:
      - [a, 9, 1, 2, 1, 4+1+4, null]
      - [b, null, null, null, null, "", null]
      - [a, 7, 7, 1, 7, "7", null]

- case: obeys the sort before it, and shows the keys of a group's last row
  behaviour: kettle
  steps:
    - rows: {fields: [k, word], data: [[x, b], [X, a]]}
    - sort: [{name: k, ignore_case: true}, {name: word, descending: true}]
    - group_sorted: {by: k, aggregates: {name: min, function: min, field: word}}
  expect:
    group_sorted: [[X, a]]

- case: keeps every row, with running totals and numbers
  behaviour: kettle
  steps:
    - rows:
        fields: [k, {name: n, type: integer}]
        data: [[a, null], [a, 1], [a, null], [a, 2], [b, 5]]
    - group_sorted:
        by: k
        all_rows: true
        number_rows: true
        number_field: nr
        aggregates:
          - {name: total, function: sum, field: n}
          - {name: so_far, function: running_sum, field: n}
          - {name: mean, function: running_average, field: n}
  expect:
    group_sorted:
      - [a, null, 3, null, null, 1]
      - [a, 1, 3, 1, 1, 2]
      - [a, null, 3, 1, 1, 3]
      - [a, 2, 3, 3, 1.5, 4]
      - [b, 5, 5, 5, 5, 1]
  expect_fields:
    group_sorted: k String, n Integer, total Integer, so_far Integer, mean Number, nr Integer

- case: gives Kettle's row for no input
  behaviour: kettle
  steps:
    - rows: {fields: [k, text]}
    - group_sorted:
        by: k
        always_a_row: true
        aggregates:
          - {name: n, function: count, field: text}
          - {name: distinct, function: count_distinct, field: text}
          - {name: all, function: concat, field: text}
  expect:
    group_sorted: [[null, 0, null, ""]]

- case: takes keys that go down
  steps:
    - rows: {fields: [a, b], data: [[z, p], [z, q], [z, q], [m, p]]}
    - group_sorted: [a, b]
  expect:
    group_sorted: [[z, p], [z, q], [m, p]]

- case: refuses unsorted input
  steps:
    - rows: {fields: k, data: [a, b, b, a]}
    - group_sorted: k
  error: 'the input is not sorted: row 4 has "a" after "b"'

- case: refuses a running sum without all rows
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1]}
    - group_sorted: {aggregates: {name: so_far, function: running_sum, field: n}}
  error: needs every row in the output

- case: spills a large group that it must keep
  args: [--memory, 64K]
  steps:
    - generate: 9000
    - sequence: id
    - group_sorted:
        all_rows: true
        aggregates:
          - {name: rows, function: count_rows}
          - {name: so_far, function: running_sum, field: id}
    - group:
        by: rows
        aggregates:
          - {name: first, function: first, field: so_far}
          - {name: last, function: last, field: so_far}
  expect:
    group: [[9000, 1, 40504500]]

- case: passes lazy text on unparsed through a sort, a lookup and a group
  behaviour: kettle
  files:
    in.csv: "k,n\nb,yes\na,no\n"
  steps:
    - read_csv: {file: in.csv, lazy: true, fields: [k, {name: n, type: boolean}]}
    - sort: k
    - lookup: {table: read_csv, keys: k, values: {name: n, rename: m}}
    - group_sorted: {by: k, aggregates: {name: m, function: last, field: m}}
    - write_text: {file: out.csv}
  expect_files:
    out.csv: "k,m\na,no\nb,yes\n"

- case: refuses to number rows that it does not pass on
  steps:
    - rows: {fields: s, data: [a]}
    - group_sorted: {by: s, number_rows: true}
  error: ['"number_rows" needs "all_rows"']
