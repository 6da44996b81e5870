- case: fails with its message and the row
  args: [-p, WHAT=orders]
  steps:
    - rows: {fields: [id, note], data: [[a, x], [b, null], [c, z]]}
    - abort: {message: "Bad ${WHAT}", threshold: 1}
  error: [Bad orders, "row 2 caused it: [b], [null]"]

- case: passes and logs rows up to the threshold
  behaviour: kettle
  steps:
    - rows: {fields: id, data: [a, b]}
    - abort: {threshold: 2, log_rows: true}
  expect:
    abort: [[a], [b]]
  expect_log: "Seen row nr 2 : [b]"

- case: stops a run without an error
  behaviour: kettle
  steps:
    - generate: {forever: true, interval_ms: 0}
    - abort: {threshold: 2, mode: stop}
  expect:
    abort: [[], [], []]
  expect_log: Aborting after having seen 3 rows.

- case: stops the sources and lets the later steps finish
  behaviour: kettle
  steps:
    - generate: {forever: true, interval_ms: 1, fields: {name: word, value: tick}}
    - abort: {threshold: 4, mode: stop_sources}
    - group: word
  expect:
    group: [[tick]]

- case: counts rows with different fields together
  steps:
    - rows: {fields: id, data: [a]}
    - generate: 1
    - abort: {threshold: 1}
      from: [rows, generate]
  error: Aborting after having seen 2 rows.
