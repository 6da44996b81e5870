- case: every field that is not NULL becomes an element
  steps:
    - rows: {fields: [a, {name: n, type: integer}], data: [["<", 1234], [null, null]]}
    - add_xml: xml
  expect: {add_xml: [["<", 1234, "<row><a>&lt;</a><n>1234</n></row>"], [null, null, <row/>]]}

- case: attributes are sorted, and numbers have Java's default format
  behaviour: kettle
  steps:
    - rows: {fields: [a, b, {name: n, type: integer}], data: [[x, null, 1234]]}
    - add_xml:
        root: r
        declaration: true
        fields:
          - {name: a, element: z, kind: attribute}
          - {name: b, kind: attribute, null_as: "-"}
          - n
          - {name: a, kind: attribute, of: n}
          - {name: a, element: r}
          - b
    - select: [xml]
  expect:
    select:
      - ['<?xml version="1.0" encoding="UTF-8" standalone="no"?><r b="-" z="x"><n a="x">1,234</n>x<b/></r>']

- case: an attribute is left out with its element
  steps:
    - rows: {fields: [id, price, unit], data: [[a, "5", kg], [b, null, g]]}
    - add_xml: {fields: [{name: id, kind: attribute}, price, {name: unit, element: id, kind: attribute, of: price}]}
    - select: [xml]
  expect:
    select: [['<row id="a"><price id="kg">5</price></row>'], ['<row id="b"/>']]

- case: refuses an attribute of no earlier element
  steps:
    - rows: {fields: [price, unit], data: [["5", kg]]}
    - add_xml: {fields: [{name: unit, kind: attribute, of: price}, price]}
  error: [price, no earlier element]
