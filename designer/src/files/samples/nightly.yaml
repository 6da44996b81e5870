decant: 1
connections:
  sample_shop: sqlite:shop.db
notes:
  - text: Double-click "Load the orders" to go into its transformation.
    at: [40, 8]
entries:
  - name: Start
    start:
    at: [48, 72]
  - name: Make the table
    sql:
      connection: sample_shop
      sql: |
        CREATE TABLE IF NOT EXISTS orders (
            id integer PRIMARY KEY, customer text, city text, amount decimal(10, 2), ordered date)
    at: [160, 72]
  - name: Load the orders
    transformation: load_orders.yaml
    on_failure: Give up
    at: [272, 72]
  - name: Done
    success:
    on_success: []
    at: [400, 72]
  - name: Give up
    abort: The orders were not loaded.
    at: [400, 152]
