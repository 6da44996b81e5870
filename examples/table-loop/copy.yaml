decant: 1
parameters:
  TABLE:
  FILTER: 1 = 1
steps:
  - read_table:
      connection: shop
      sql: SELECT * FROM ${TABLE} WHERE ${FILTER}
  - constants:
      - {name: origin, value: shop}
  - write_table:
      connection: warehouse
      table: raw_${TABLE}
      truncate: true
