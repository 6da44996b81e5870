- case: names every range that holds a number
  behaviour: kettle
  steps:
    - rows: {fields: {name: n, type: integer}, data: [-5, 5, 10, 20, null]}
    - number_range:
        field: n
        ranges: [{value: low, below: 10}, {value: mid, from: 5, below: 20}]
        default: other
  expect:
    number_range: [[-5, low], [5, "low,mid"], [10, mid], [20, other], [null, other]]
