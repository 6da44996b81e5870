- case: tells well-formed addresses from others
  behaviour: kettle
  steps:
    - rows: {fields: s, data: [o'neil.a+b@example.org, '"a b"@[127.0.0.1]', a..b@example.org, a@example, null]}
    - validate_email: {field: s, reason: why}
  expect:
    validate_email:
      - [o'neil.a+b@example.org, true, null]
      - ['"a b"@[127.0.0.1]', true, null]
      - [a..b@example.org, false, Malformed address a..b@example.org!]
      - [a@example, false, Malformed address a@example!]
      - [null, false, Email address is empty!]
