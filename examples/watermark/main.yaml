decant: 1
name: watermark
entries:
  - name: Make the sample
    sql: {connection: shop, file: ../sample.sql}
  - name: Make the targets
    sql:
      connection: warehouse
      sql: |
        CREATE TABLE IF NOT EXISTS order_history (
            id integer, customer_id integer, amount decimal(10, 2), placed_on date);
        CREATE TABLE IF NOT EXISTS watermarks (source varchar(30) PRIMARY KEY, last_id integer);
  - name: Load the new orders
    transformation: load.yaml
