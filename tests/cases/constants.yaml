- case: adds typed values, with variables
  args: [-p, REGION=north]
  steps:
    - rows: {fields: id, data: [a, b]}
    - constants:
        - {name: region, value: "${REGION}"}
        - {name: rate, type: decimal, value: 0.190}
        - {name: blank, value: ""}
        - {name: id, type: integer}
  expect:
    constants: [[a, north, "0.190", "", null], [b, north, "0.190", "", null]]
  expect_fields:
    constants: id String, region String, rate BigNumber, blank String, id_1 Integer

- case: reads values as Kettle's step does, each Number and Date by the format before it
  behaviour: kettle
  steps:
    - generate: 1
    - constants:
        - {name: a, type: number, value: "1,5 kg", decimal: ",", grouping: "."}
        - {name: b, type: number, value: "2,5"}
        - {name: c, type: date, value: 32/01/2020, format: dd/MM/yyyy}
        - {name: d, type: date, value: 02/03/2020}
        - {name: e, type: boolean, value: "1"}
        - {name: f, type: decimal, value: "1e2"}
        - {name: g, type: timestamp, value: "2020-01-02 03:04:05.6"}
        - {name: h, value: ""}
        - {name: i, empty_string: true}
  expect:
    constants:
      - - 1.5
        - 2.5
        - "2020-02-01T00:00:00Z"
        - "2020-03-02T00:00:00Z"
        - false
        - "100"
        - "2020-01-02T03:04:05.6Z"
        - null
        - ""

- case: names a value that does not convert
  behaviour: kettle
  steps:
    - generate: 1
    - constants: [{name: size, type: integer, value: "1,000"}]
  error: ['"1,000" is not an integer', size]
