- case: hashes the fields with a separator between them
  steps:
    - rows: {fields: [a, b, {name: n, type: integer}], data: [[é, null, 1]]}
    - checksum: {}
  expect:
    checksum: [[é, null, 1, 11a475e301c0cfeee8919f3d35bdfb7974a39f382ae97cacf81b2315a26488ec]]

- case: Kettle's sums, and its old ways with NULL and hex
  behaviour: kettle
  steps:
    - rows: {fields: [a, b, {name: n, type: number}], data: [[a, null, 1]]}
    - checksum: {algorithm: md5, separator: "", null_as_word: true, old_hex: true}
      name: old
    - checksum: {fields: [a, b, n], algorithm: crc32, separator: ""}
      name: crc
    - checksum: {fields: [a], algorithm: adler32}
      name: adler
    - checksum: {fields: [a], algorithm: md5, result: decimals}
  expect:
    checksum:
      - [a, null, 1.0, "FDFDFDFD3A1821781AFD75681F16FD", 2863266141, 6422626,
         12-193-117-185-192-241-182-168-49-195-153-226-105-119-38-97]
