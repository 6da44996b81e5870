- case: escapes as Java does, and appending keeps the other keys
  files:
    in.csv: "key,value\na b, é:1\nold,new\n"
    out.properties: "old=1\nkept=2\n"
  steps:
    - read_csv: in.csv
    - write_properties: {file: out.properties, append: true, comment: "Totals\nof May"}
  expect_files:
    out.properties: "#Totals\n#of May\nold=new\nkept=2\na\\ b=\\ \\u00E9\\:1\n"

- case: a key that comes twice is an error
  files: {in.csv: "key,value\na,x\na,y\n"}
  steps:
    - read_csv: in.csv
    - write_properties: out.properties
  error: ['the key "a" comes twice']
  expect_files: {out.properties: null}

- case: Kettle drops the later rows of a key
  behaviour: kettle
  files: {in.csv: "key,value\na,x\na,y\n"}
  steps:
    - read_csv: {file: in.csv, fields: [key, value]}
    - write_properties: {file: out, extension: properties}
  expect: {write_properties: [[a, x]]}

- case: rows may name their files, in any order
  files: {in.csv: "file,key,value\na.p,x,u\nb.p,x,v\na.p,y,w\n"}
  steps:
    - read_csv: in.csv
    - write_properties: {file_field: file}
  expect_files: {a.p: "x=u\ny=w\n", b.p: "x=v\n"}

- case: a NULL is not written as something else
  files: {in.csv: "key,value\na,\n"}
  steps:
    - read_csv: in.csv
    - write_properties: out.properties
  error: [has NULL for a value]
