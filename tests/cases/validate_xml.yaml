- case: valid, invalid, ill-formed, and with a DOCTYPE
  files: &schemas
    my schemas/a.xsd: |
      <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:include schemaLocation="b.xsd"/></xs:schema>
    my schemas/b.xsd: |
      <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="n" type="xs:int"/></xs:schema>
    good.xml: <n>1</n>
  steps:
    - rows: {fields: [xml], data: [[<n>1</n>], [<n>x</n>], [<n>], [<!DOCTYPE n><n>1</n>], [null]]}
    - validate_xml: {schema: my schemas/a.xsd, field: xml}
    - select: [valid]
  expect: {select: [[true], [false], [false], [false], [false]]}

- case: files, with words for the result, and a missing one
  behaviour: kettle
  files: *schemas
  steps:
    - rows: {fields: [f], data: [[good.xml], [my schemas/a.xsd], [gone.xml]]}
    - validate_xml:
        schema: my schemas/a.xsd
        field: f
        field_is_path: true
        as_text: true
        if_valid: ok
        add_message: true
        message_field: why
      on_error: bad
    - select: [f]
      name: bad
  expect:
    validate_xml:
      - [good.xml, ok, null]
      - - my schemas/a.xsd
        - null
        - "Element '{http://www.w3.org/2001/XMLSchema}schema': No matching global declaration available for the validation root."
    bad: [[gone.xml]]

- case: a schema that cannot be used fails the run
  files: {a.xsd: <a/>}
  steps:
    - rows: {fields: [xml], data: [[<n>1</n>]]}
    - validate_xml: {schema: a.xsd, field: xml}
  error: [a.xsd, the schema cannot be used]
