decant: 1
connections:
  sample_shop: sqlite:shop.db
steps:
  - name: Orders
    read_csv: orders.csv
    at: [48, 72]
  - name: Insert or update
    upsert: {connection: sample_shop, table: orders, keys: id}
    at: [184, 72]
