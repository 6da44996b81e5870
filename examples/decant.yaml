# Where the examples' connections lead. Try one on a server with --connection warehouse=URL.
decant: 1
connections:
  shop: sqlite:shop.db
  warehouse: sqlite:warehouse.db
