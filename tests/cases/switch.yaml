- case: routes by value, to two steps at once, and NULL goes to the default
  behaviour: kettle
  steps:
    - rows: {fields: [k], data: [a, b, A, null, c]}
    - switch:
        field: k
        cases: [{value: a, to: one}, {value: b, to: one}, {value: b, to: two}]
        else: rest
    - {pass: , name: one}
    - {pass: , name: two}
    - {pass: , name: rest}
  expect:
    one: [[a], [b]]
    two: [[b]]
    rest: [[A], [null], [c]]

- case: compares in the chosen type, has a case for NULL, and Kettle drops the rest
  behaviour: kettle
  steps:
    - rows: {fields: [k], data: ["01", "2", null]}
    - switch: {field: k, type: integer, cases: [{value: 1, to: one}, {to: none}]}
    - {pass: , name: next, from: switch}
    - {pass: , name: one}
    - {pass: , name: none}
  expect:
    one: [["01"]]
    none: [[null]]
    next: []

- case: takes the first value that the text contains, and passes the rest on
  steps:
    - rows: {fields: [k], data: [red apple, apple, pear]}
    - switch: {field: k, contains: true, cases: [{value: red, to: red}, {value: apple, to: apple}]}
    - {pass: , name: next}
    - {pass: , name: red}
    - {pass: , name: apple}
  expect:
    red: [[red apple]]
    apple: [[apple]]
    next: [[pear]]

- case: refuses a value that is not of the field's type
  steps:
    - rows: {fields: [{name: n, type: integer}], data: [1]}
    - switch: {field: n, cases: {value: one, to: pass}}
    - pass:
  error: '"one" is not'
