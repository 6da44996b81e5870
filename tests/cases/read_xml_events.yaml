- case: each tag, attribute and text is a row
  files: {in.xml: "<a k=\"1\">\n <b>x &amp; y<![CDATA[<z>]]></b><!-- no -->\n</a>"}
  steps:
    - read_xml_events: {file: in.xml, line_field: line, skip: 1, limit: 7}
  expect:
    read_xml_events:
      - [START_ELEMENT, 1, /a, a, null]
      - [ATTRIBUTE, 1, /a, k, "1"]
      - [START_ELEMENT, 2, /a/b, b, null]
      - [CHARACTERS, 2, /a/b, b, x & y]
      - [CDATA, 2, /a/b, b, <z>]
      - [END_ELEMENT, 2, /a/b, b, null]

- case: namespaces and element numbers, from files that a field names
  behaviour: kettle
  files: {in.xml: '<p:a xmlns:p="urn:p"><b/></p:a>'}
  steps:
    - rows: {fields: [f], data: [[in.xml]]}
    - read_xml_events:
        file: f
        namespaces: true
        event_number_field: type
        id_field: id
        parent_id_field: parent
        name_field: name
        value_field: value
      from: rows
  expect:
    read_xml_events:
      - [in.xml, 7, 0, null, null, null]
      - [in.xml, 1, 1, 0, "p:a", null]
      - [in.xml, 13, 1, 0, p, "urn:p"]
      - [in.xml, 1, 2, 1, b, null]
      - [in.xml, 2, 2, 1, b, null]
      - [in.xml, 2, 1, 0, "p:a", null]
      - [in.xml, 8, 0, null, null, null]

- case: an external entity is not read
  files:
    other.txt: words
    in.xml: <!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>
  steps:
    - read_xml_events: in.xml
  error: external entity is never read

- case: a tag that does not match is refused with its line
  files: {in.xml: "<a>\n</b>"}
  steps:
    - read_xml_events: in.xml
  error: [in.xml:2, mismatched tag]
