- case: passes its rows on, and does not wait for a step that is switched off
  behaviour: kettle
  steps:
    - rows: {fields: [v], data: [a, b, c, d]}
    - {delay: {time: 5, unit: milliseconds}, name: slow}
    - {pass: , name: idle, from: [], disabled_from: rows}
    - {wait_for_steps: [slow, idle], from: rows}
  expect:
    wait_for_steps: [[a], [b], [c], [d]]

- case: refuses to wait for a step that comes after it
  steps:
    - rows: {fields: [v], data: [a]}
    - wait_for_steps: last
    - pass:
    - {pass: , name: last}
  error: cannot end before it

- case: refuses two steps that wait for each other
  steps:
    - rows: {fields: [v], data: [a]}
    - {wait_for_steps: two, name: one}
    - {wait_for_steps: one, name: two, from: rows}
  error: cannot end before it

- case: names a misspelt step
  steps:
    - rows: {fields: [v], data: [a]}
    - wait_for_steps: rowz
  error: did you mean "rows"?
