- case: a seed gives the sample of Java's generator, from disk too
  behaviour: kettle
  args: [--memory, "1"]
  steps:
    - generate: {count: 50}
    - sequence: n
    - sample: {size: 4, seed: 7}
  expect:
    sample: [[12], [32], [45], [6]]

- case: keeps all of too few rows, all with a size of 0, and none with less
  behaviour: kettle
  steps:
    - rows: {fields: [v], data: [a, b]}
    - {sample: 5, name: few}
    - {sample: 0, name: all}
    - {sample: -1, name: none}
  expect:
    few: [[a], [b]]
    all: [[a], [b]]
    none: []
