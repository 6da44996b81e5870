# Both writes go to one database, so they commit together or not at all.
decant: 1
steps:
  - name: Last id
    read_table:
      connection: warehouse
      sql: SELECT coalesce(max(last_id), 0) AS last_id FROM watermarks WHERE source = 'orders'
  - name: New orders
    read_table:
      connection: shop
      sql: SELECT * FROM orders WHERE id > ?
      parameters_from: Last id
  - write_table: {connection: warehouse, table: order_history}
  - group:
      aggregates: {name: last_id, function: max, field: id}
  - constants: {fields: {name: source, value: orders}}
  - upsert: {connection: warehouse, table: watermarks, keys: source}
