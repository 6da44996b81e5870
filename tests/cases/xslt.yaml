- case: a stylesheet with a parameter, an included file and a lookup, and a bad row
  behaviour: kettle
  files:
    my sheets/main.xsl: |
      <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
        <xsl:include href="more.xsl"/><xsl:param name="p"/>
      </xsl:stylesheet>
    my sheets/more.xsl: |
      <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
        <xsl:template match="/"><o><xsl:value-of select="concat(a, $p, document('k.xml'))"/></o></xsl:template>
      </xsl:stylesheet>
    my sheets/k.xml: <k>é</k>
  steps:
    - rows: {fields: [xml, v], data: [[<a>1</a>, "'\""], [<a>, x]]}
    - xslt: {stylesheet: my sheets/main.xsl, field: xml, parameters: [{name: p, field: v}]}
      on_error: bad
    - select: [xml, v]
      name: bad
  expect:
    xslt: [[<a>1</a>, "'\"", "<?xml version=\"1.0\" encoding=\"UTF-8\"?><o>1'\"é</o>"]]
    bad: [[<a>, x]]

- case: output settings overrule the stylesheet's
  files:
    s.xsl: |
      <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
        <xsl:output method="xml" encoding="ISO-8859-1"/>
        <xsl:template match="/"><o><xsl:value-of select="."/></o></xsl:template>
      </xsl:stylesheet>
  steps:
    - rows: {fields: [xml], data: [[<a>é</a>]]}
    - xslt: {stylesheet: s.xsl, field: xml, output: [{name: method, value: text}]}
  expect: {xslt: [[<a>é</a>, é]]}

- case: a stylesheet from a field reads no file
  files: {k.xml: <k>1</k>}
  steps:
    - rows:
        fields: [xml, sheet]
        data:
          - - <a/>
            - >
              <o xsl:version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
              <xsl:value-of select="document('k.xml')"/></o>
    - xslt: {field: xml, stylesheet_field: sheet}
  error: a stylesheet from a field may not read

- case: a file that a stylesheet reads has no external entity
  files:
    other.txt: words
    k.xml: <!DOCTYPE k [<!ENTITY e SYSTEM "other.txt">]><k>&e;</k>
    s.xsl: |
      <o xsl:version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
      <xsl:value-of select="document('k.xml')"/></o>
  steps:
    - rows: {fields: [xml], data: [[<a/>]]}
    - xslt: {stylesheet: s.xsl, field: xml}
  error: is never read

- case: a stylesheet writes no file
  files:
    s.xsl: |
      <xsl:stylesheet version="1.1" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
        <xsl:template match="/"><xsl:document href="made.xml"><o/></xsl:document></xsl:template>
      </xsl:stylesheet>
  steps:
    - rows: {fields: [xml], data: [[<a/>]]}
    - xslt: {stylesheet: s.xsl, field: xml}
  error: denied
  expect_files: {made.xml: null}

- case: XSLT 2.0 is refused
  files:
    s.xsl: <xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"/>
  steps:
    - rows: {fields: [xml], data: [[<a/>]]}
    - xslt: {stylesheet: s.xsl, field: xml}
  error: decant runs XSLT 1.0
