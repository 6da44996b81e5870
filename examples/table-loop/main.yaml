decant: 1
name: table loop
entries:
  - name: Make the sample
    sql: {connection: shop, file: ../sample.sql}
  - name: Make the targets
    sql: {connection: warehouse, file: targets.sql}
  - name: List the tables
    transformation: list.yaml
  - name: Copy each table
    transformation:
      file: copy.yaml
      for_each_row: true
      parameters:
        - {name: TABLE, field: table_name}
        - {name: FILTER, field: row_filter}
