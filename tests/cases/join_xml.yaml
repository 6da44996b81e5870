- case: each element goes where its row's value says, whatever that value holds
  steps:
    - rows: {fields: [doc], data: [["<a><o id=\"1\"/><o id=\"it's\"/></a>"]]}
      name: target
    - rows: {fields: [id, xml], data: [["it's", <l>1</l>], ["1", <l>2</l>], ["it's", <l/>]]}
      name: lines
    - join_xml:
        target_step: target
        target_field: doc
        source_step: lines
        source_field: xml
        path: //o[@id=?]
        compare_field: id
    - select: [joined]
  expect: {select: [["<a><o id=\"1\"><l>2</l></o><o id=\"it's\"><l>1</l><l/></o></a>"]]}

- case: empty elements can be removed
  behaviour: kettle
  steps:
    - rows: {fields: [doc], data: [['<a z="1" b="2"><list/><e><f/></e></a>']]}
      name: target
    - rows: {fields: [xml], data: [["<p:l>1</p:l>"]]}
      name: lines
    - join_xml:
        {target_step: target, target_field: doc, source_step: lines, source_field: xml, path: //list, omit_empty: true}
    - select: [joined]
  expect: {select: [['<a b="2" z="1"><list><p:l>1</p:l></list></a>']]}

- case: a path that finds nothing is an error
  steps:
    - rows: {fields: [doc], data: [[<a/>]]}
      name: target
    - rows: {fields: [xml], data: [[<l/>]]}
      name: lines
    - join_xml: {target_step: target, target_field: doc, source_step: lines, source_field: xml, path: /b}
  error: nothing at /b
