decant: 1
steps:
  - read_table: {connection: warehouse, table: tables_to_copy}
  - rows_to_result
