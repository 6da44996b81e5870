- case: sets typed values, the empty string and NULL
  args: [-p, N=5]
  steps:
    - rows: {fields: [a, b, {name: n, type: integer}], data: [[x, y, 1], [null, null, null]]}
    - set_value: [{name: a, value: ""}, {name: b, clear: true}, {name: n, value: "${N}"}]
  expect:
    set_value: [["", null, 5], ["", null, 5]]

- case: Kettle takes no value for NULL, and resolves variables only when asked
  behaviour: kettle
  args: [-p, N=5]
  steps:
    - rows: {fields: [a, b, c, {name: d, type: date}], data: [[x, y, z, null]]}
    - set_value:
        variables: false
        fields:
          - {name: a}
          - {name: b, empty_string: true}
          - {name: c, value: "${N}"}
          - {name: d, value: "20200229", format: yyyyMMdd}
  expect:
    set_value: [[null, "", "${N}", "2020-02-29T00:00:00Z"]]
