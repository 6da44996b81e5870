- case: passes every row on
  behaviour: kettle
  steps:
    - rows: {fields: [v], data: [a, b]}
    - delay: {time: 1, unit: milliseconds}
  expect:
    delay: [[a], [b]]

- case: a failure elsewhere ends the wait
  steps:
    - rows: {fields: [v], data: [a]}
    - delay: {time: 5, unit: hours}
    - {abort: , from: rows}
  error: abort
