- case: computes each aggregate, for groups in the order in which they came
  steps:
    - rows:
        fields: [k, {name: n, type: integer}]
        data: [[z, null], [a, null], [z, 4], [z, 1], [z, 4], [z, 2], [z, null]]
    - group:
        by: k
        aggregates:
          - {name: sum, function: sum, field: n}
          - {name: average, function: average, field: n}
          - {name: median, function: median, field: n}
          - {name: p30, function: percentile, field: n, argument: 30}
          - {name: rank, function: percentile_nearest_rank, field: n, argument: 50}
          - {name: min, function: min, field: n}
          - {name: max, function: max, field: n}
          - {name: count, function: count, field: n}
          - {name: distinct, function: count_distinct, field: n}
          - {name: rows, function: count_rows}
          - {name: first, function: first, field: n}
          - {name: last, function: last, field: n}
          - {name: first_row, function: first_row, field: n}
          - {name: last_row, function: last_row, field: n}
  expect:
    group:
      - [z, 11, 2.75, 3, 1.5, 2, 1, 4, 4, 3, 6, 4, 2, null, null]
      - [a, null, null, null, null, null, null, null, 0, 0, 1, null, null, null, null]

- case: joins texts, and finds deviations
  steps:
    - rows:
        fields: [k, text, {name: x, type: number}]
        data: [[z, "", 1], [a, null, 5], [z, p, 3], [z, null, null]]
    - group:
        by: k
        aggregates:
          - {name: comma, function: concat_comma, field: text}
          - {name: dash, function: concat, field: text, argument: "-"}
          - {name: all, function: stddev, field: x}
          - {name: sample, function: stddev_sample, field: x}
  expect:
    group: [[z, ", p", "-p", 1, 1.4142135623730951], [a, null, null, 0, null]]

- case: gives Kettle's whole averages, exact decimals, NaN and empty texts
  behaviour: kettle
  steps:
    - rows:
        fields: [k, {name: n, type: integer, format: "00"}, {name: d, type: decimal}]
        data: [[a, 1, "0.1"], [a, 2, "0.25"], [b, null, null]]
    - group:
        by: k
        aggregates:
          - {name: average, function: average, field: n}
          - {name: total, function: sum, field: d}
          - {name: mean, function: average, field: d}
          - {name: median, function: median, field: n}
          - {name: list, function: concat_comma, field: n}
  expect:
    group: [[a, 1, "0.35", "0.175", 1.5, "01, 02"], [b, null, null, null, NaN, ""]]

- case: obeys Kettle's variables
  behaviour: kettle
  args:
    - -p
    - KETTLE_AGGREGATION_MIN_NULL_IS_VALUED=Y
    - -p
    - KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO=Y
    - -p
    - KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE=Y
  steps:
    - rows: {fields: [k, {name: n, type: integer}], data: [[a, 1], [a, null], [a, 2], [b, null]]}
    - group:
        by: k
        aggregates:
          - {name: min, function: min, field: n}
          - {name: average, function: average, field: n}
  expect:
    group: [[a, 0, 1.5], [b, 0, 0]]

- case: after a descending sort, swaps the least and the greatest as Kettle does
  behaviour: kettle
  steps:
    - rows: {fields: word, data: [a, b]}
    - sort: [{name: word, descending: true}]
    - group: {aggregates: {name: min, function: min, field: word}}
  expect:
    group: [[b]]

- case: otherwise no earlier sort changes its keys or results
  steps:
    - rows: {fields: [k, word], data: [[x, a], [x, b], [X, c]]}
    - sort: [{name: k, ignore_case: true}, {name: word, descending: true}]
    - group: {by: k, aggregates: {name: min, function: min, field: word}}
  expect:
    group: [[X, c], [x, a]]

- case: gives a row for no input only when asked to
  behaviour: kettle
  steps:
    - rows: {fields: [k, text]}
    - group: {by: k, aggregates: {name: n, function: count_rows}}
    - group:
        by: k
        always_a_row: true
        aggregates: [{name: n, function: count_rows}, {name: all, function: concat, field: text}]
      name: always
      from: rows
  expect:
    group: []
    always: [[null, 0, null]]

- case: gives the same results when groups and values spill
  args: [--memory, 64K]
  steps:
    - generate: 12000
    - sequence: id
    - sequence: {field: k, max: 4000}
    - group:
        by: k
        aggregates:
          - {name: rows, function: count_rows}
          - {name: first, function: first, field: id}
          - {name: median, function: median, field: id}
    - group:
        by: rows
        aggregates:
          - {name: groups, function: count_distinct, field: k}
          - {name: firsts, function: sum, field: first}
          - {name: median, function: median, field: median}
      name: summary
  expect:
    summary: [[3, 4000, 8002000, 6000.5]]

- case: fails on a sum that no Integer holds
  behaviour: kettle
  steps:
    - rows: {fields: {name: n, type: integer}, data: [9223372036854775807, 1]}
    - group: {aggregates: {name: total, function: sum, field: n}}
  error: [a sum is too large for an Integer, total]

- case: refuses a percentage out of range
  steps:
    - rows: {fields: {name: n, type: integer}, data: [1]}
    - group: {aggregates: {name: p, function: percentile, field: n, argument: 101}}
  error: '"101" is not a percentage'

- case: sums decimals of any size, sign and scale exactly
  steps:
    - rows:
        fields: [k, {name: d, type: decimal}]
        data:
          - [a, "-0.50"]
          - [a, "999999999999999.123456789"]
          - [a, "-3"]
          - [b, "100000000000000000000"]
          - [b, "0.0000000001"]
          - [b, "-1.5"]
          - [c, "-0.25"]
          - [c, "0.250"]
    - group: {by: k, aggregates: {name: total, function: sum, field: d}}
  expect:
    group: [[a, "999999999999995.623456789"], [b, "99999999999999999998.5000000001"], [c, "0.000"]]

- case: gives groups in the order of Java's hash map, as Kettle does
  behaviour: kettle
  steps:
    - rows:
        fields: [k, {name: n, type: integer}, {name: d, type: decimal}, {name: x, type: number}]
        data:
          - [pear, -1, "1.50", 0.1]
          - [BB, 5000000000, "-12345678901234567890.1", 2]
          - [Aa, 5000000000, "-12345678901234567890.1", 2]
          - [äpfel, null, "0", -7.5]
          - [null, 3, null, null]
          - [fig, 70000, "42", 1E20]
    - group: [k, n, d, x]
    - group_sorted: {aggregates: {name: order, function: concat_comma, field: k}}
  expect:
    group_sorted: [["BB, Aa, fig, pear, äpfel"]]
