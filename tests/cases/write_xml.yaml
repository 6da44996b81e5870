- case: an element for each row, without its NULLs
  steps:
    - rows: {fields: [id, t], data: [["1\"", "a<b&\r"], ["2", null], ["3", ""]]}
    - write_xml: {file: out.xml, fields: [{name: id, kind: attribute}, t]}
  expect_files:
    out.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <rows>
        <row id="1&quot;"><t>a&lt;b&amp;&#13;</t></row>
        <row id="2"/>
        <row id="3"><t></t></row>
      </rows>

- case: a name that XML does not allow is refused
  steps:
    - rows: {fields: [first name], data: [[a]]}
    - write_xml: out.xml
  error: '"first name" cannot be a name in XML'

- case: a control character fails the run, and leaves no file
  steps:
    - rows: {fields: [t], data: [["a\x01"]]}
    - write_xml: out.xml
  error: [U+0001, field "t"]
  expect_files: {out.xml: null}

- case: numbered files in another character set
  behaviour: kettle
  steps:
    - rows: {fields: [a, b], data: [["€>", null], [x, y]]}
    - write_xml:
        {file: out, extension: xml, root: R, row: r, namespace: "urn:r", split_every: 1, encoding: ISO-8859-1}
  expect_files:
    out_00001.xml: |
      <?xml version='1.0' encoding='ISO-8859-1'?>
      <R xmlns="urn:r">
      <r><a>&#x20ac;></a> <b/></r>
      </R>
    out_00003.xml: null

- case: no rows give the root alone, or no file
  behaviour: kettle
  steps:
    - rows: {fields: [a], data: []}
    - write_xml: {file: out.xml, fields: [a]}
    - write_xml: {file: none.xml, only_with_rows: true}
      name: lazy
  expect_files:
    out.xml: "<?xml version='1.0' encoding='UTF-8'?>\n<rows>\n</rows>\n"
    none.xml: null

- case: refuses two attributes of one name
  steps:
    - rows: {fields: [a, b], data: [[x, y]]}
    - write_xml: {file: out.xml, fields: [{name: a, kind: attribute}, {name: b, element: a, kind: attribute}]}
  error: [two attributes are named "a"]
