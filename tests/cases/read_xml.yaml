- case: attributes and texts are the fields, in a default namespace too
  files:
    in.xml: |
      <orders xmlns="urn:o" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
        <order id="1"><zip>01234</zip><to><city>Köln</city></to><sum unit="EUR">1.50</sum></order>
        <order id="2"><zip/><to><city xsi:nil="true"/></to><late>2024-02-01</late></order>
      </orders>
  steps:
    - read_xml: in.xml
  expect_fields:
    read_xml: id Integer, zip String, to_city String, sum_unit String, sum BigNumber, late Date
  expect:
    read_xml:
      - [1, "01234", Köln, EUR, "1.50", null]
      - [2, "", null, null, null, "2024-02-01T00:00:00Z"]

- case: a repeated child is not cut to its first
  files: {in.xml: "<a>\n<b><c>1</c><c>2</c></b></a>"}
  steps:
    - read_xml: in.xml
  error: [in.xml:2, more than one c]

- case: paths to ancestors, prefixes, functions and markup
  files:
    in.xml: >
      <a xmlns:p="urn:p"><g k="1"><p:r n="x"><p:v>A&amp;</p:v></p:r><p:r n="y"/><h>late</h></g></a>
  steps:
    - read_xml:
        files: in.xml
        records: /a/g/p:r
        fields: [n, {name: k, path: ../@k}, {name: v, path: lower-case(p:v)}, {name: m, path: p:v, as: xml}]
      name: streamed
    - read_xml:
        files: in.xml
        records: /a/g/p:r
        fields: [{name: h, path: ../h}, {name: i, path: "1 + count(preceding-sibling::*)"}]
      name: whole
  expect:
    streamed: [[x, 1, a&, '<p:v xmlns:p="urn:p">A&amp;</p:v>'], [y, 1, "", null]]
    whole: [[late, 1], [late, 2]]

- case: the declared character set is used
  files: {in.xml: !!binary PD94bWwgdmVyc2lvbj0iMS4wIiBlbmNvZGluZz0id2luZG93cy0xMjUyIj8+PGE+PGI+gOk8L2I+PC9hPg==}
  steps:
    - read_xml: in.xml
  expect: {read_xml: [[€é]]}

- case: a file that is cut short is refused with its line
  files: {in.xml: "<a>\n<b>1</b>\n<b>2"}
  steps:
    - read_xml: in.xml
  error: [in.xml:3, not well-formed]

- case: an empty file is refused
  files: {in.xml: ""}
  steps:
    - read_xml: in.xml
  error: [in.xml, empty]

- case: the document's own entities are expanded, records among them
  files:
    in.xml: <!DOCTYPE a [<!ENTITY e "x"><!ENTITY r "<b>&e;y</b>">]><a><b>&e;</b>&r;&r;</a>
  steps:
    - read_xml: in.xml
  expect: {read_xml: [[x], [xy], [xy]]}

- case: an external entity is not read
  files:
    other.txt: words
    in.xml: <!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a><b>&e;</b></a>
  steps:
    - read_xml: in.xml
  error: external entity &e; is never read

- case: an external DTD is not read
  files:
    a.dtd: <!ATTLIST b k CDATA "from the DTD">
    in.xml: <!DOCTYPE a SYSTEM "a.dtd"><a><b>1</b></a>
  steps:
    - read_xml: in.xml
  expect: {read_xml: [[1]]}

- case: an entity of such a DTD is not dropped silently
  files:
    a.dtd: <!ENTITY e "x">
    in.xml: <!DOCTYPE a SYSTEM "a.dtd"><a><b>1&e;</b></a>
  steps:
    - read_xml: in.xml
  error: external DTD is never read

- case: an unknown function is found before any row
  steps:
    - read_xml: {files: in.xml, fields: [{name: a, path: "matches(., 'x')"}]}
  error: there is no function matches()

- case: a missing node is empty, the first of several counts, and tokens and repeats work
  behaviour: kettle
  files:
    in.xml: >
      <a><u id="it's">Ann</u><r by="it's"><n> 1 </n><n>2</n><g>x</g></r><r by="b"><n/></r></a>
  steps:
    - read_xml:
        files: in.xml
        records: a/r
        tokens: true
        fields:
          - {name: by, path: by, kind: attribute}
          - {name: user, path: "../u[@id=@_by-]"}
          - {name: n, path: n, type: integer, trim: both}
          - {name: g, path: g, repeat: true}
  expect: {read_xml: [["it's", Ann, 1, x], [b, "", null, x]]}

- case: a step that is not aware of namespaces finds nothing in a default one
  behaviour: kettle
  files: {in.xml: <a xmlns="urn:a"><b>1</b></a>}
  steps:
    - read_xml: {files: in.xml, records: /a/b, default_namespace: false, fields: [{name: b, path: .}]}
      name: unaware
    - read_xml: {files: in.xml, records: /a/b, fields: [{name: b, path: ., as: xml}]}
  expect: {unaware: [], read_xml: [['<b xmlns="urn:a">1</b>']]}
  expect_log: default namespace

- case: a prune path above the records keeps what came before it
  behaviour: kettle
  files: {in.xml: "<a><h>H</h> <g><r>1</r><r>2</r></g> <g><r>3</r><r>4</r></g></a>"}
  steps:
    - read_xml:
        files: in.xml
        records: /a/g/r
        prune: /a/g
        limit: 3
        row_number_field: n
        fields: [{name: r, path: .}, {name: h, path: ../../h}]
  expect: {read_xml: [["1", H, 1], ["2", H, 2], ["3", H, 3]]}

- case: a bad value sends the row, as far as it was read, to the error hop
  behaviour: kettle
  steps:
    - rows: {fields: [xml], data: [["<a><n>x</n><n>2</n></a>"]]}
    - read_xml: {field: xml, records: /a/n, fields: [{name: t, path: .}, {name: n, path: ., type: integer}, {name: u, path: .}]}
      on_error: bad
    - select: [t, n, u]
      name: bad
  expect:
    read_xml: [["<a><n>x</n><n>2</n></a>", "2", 2, "2"]]
    bad: [[x, null, null]]
