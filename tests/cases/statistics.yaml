- case: describes a field, with a percentile between two values
  steps:
    - rows: {fields: [{name: n, type: integer}], data: [-6, null, -2, -4]}
    - statistics: {fields: {name: n, percentile: 0.625}}
  expect:
    statistics: [[3.0, -4.0, 2.0, -6.0, -2.0, -4.0, -3.0]]
  expect_fields:
    statistics: >-
      n(N) Number, n(mean) Number, n(stdDev) Number, n(min) Number, n(max) Number,
      n(median) Number, n(62.5th percentile) Number

- case: without interpolation it takes a value, or the middle of two
  behaviour: kettle
  steps:
    - rows: {fields: [{name: n, type: number}], data: [10, 1, 2, 3]}
    - statistics: {fields: {name: n, deviation: false, percentile: 0.6, interpolate: false}}
  expect:
    statistics: [[4.0, 4.0, 1.0, 10.0, 2.5, 3.0]]

- case: gives a count of 0 for no rows
  steps:
    - rows: {fields: [{name: n, type: number}], data: []}
    - statistics: n
  expect:
    statistics: [[0.0, null, null, null, null, null]]

- case: refuses text
  steps:
    - rows: {fields: [n], data: [1]}
    - statistics: n
  error: statistics need numbers
