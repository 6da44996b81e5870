- case: rejects a row for its first fault
  behaviour: kettle
  steps:
    - rows:
        fields: [s, {name: n, type: integer}]
        data: [[ab, 5], [null, 5], [abcd, 50], [xy, 5], [ab, 50], [ab, null]]
    - validate:
        - {field: s, required: true, max_length: 3, starts_with: a}
        - {field: n, min: 1, max: 10, message: out of range}
      on_error: bad
    - {pass: null, name: bad}
  expect:
    validate: [[ab, 5], [ab, null]]
    bad:
      - [null, 5, "During validation of field 's' we found that its value is null in row <[null], [5]> when this is not allowed.", s]
      - [abcd, 50, "During validation of field 's' we found that value [abcd] has a longer (4) string length than allowed (3).", s]
      - [xy, 5, "During validation of field 's' we found that string value [xy] is not starting with string [a]", s]
      - [ab, 50, out of range, n]

- case: reports all faults, apart or joined
  steps:
    - rows: {fields: s, data: ["1", x]}
    - validate:
        all_faults: true
        rules: &rules
          - {field: s, only_digits: true, message: digits}
          - {field: s, allowed: ["1", "2"], message: list}
      on_error: apart
    - {pass: null, name: apart}
    - rows: {fields: s, data: [x]}
      name: more
    - validate: {all_faults: true, one_row: true, rules: *rules}
      name: again
      on_error: joined
    - {pass: null, name: joined}
  expect:
    validate: [["1"]]
    apart: [[x, digits, s], [x, list, s]]
    joined: [[x, "digits, list", "s, s"]]

- case: takes the allowed values from a step, and fails without an error hop
  behaviour: kettle
  steps:
    - rows: {fields: {name: code, type: number}, data: [1, 2.5]}
      name: codes
    - rows: {fields: {name: n, type: integer}, data: [1, 2]}
    - validate: [{field: n, allowed_step: codes, allowed_field: code}]
  error: ["value [2] is not in the list"]
