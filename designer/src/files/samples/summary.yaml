decant: 1
parameters:
  LEAST: {default: 100, description: The least amount of a large order}
notes:
  - text: Click a step to see its rows. Press Run to write the two files.
    at: [40, 8]
steps:
  - name: Orders
    read_csv:
      file: orders.csv
      fields:
        - {name: id, type: integer}
        - customer
        - city
        - {name: amount, type: decimal}
        - {name: ordered, type: date}
    at: [48, 96]
  - name: Large order?
    filter: {where: "amount >= ${LEAST}", then: Total by customer, else: Small orders}
    at: [160, 96]
  - name: Total by customer
    group:
      by: customer
      aggregates:
        - {name: total, function: sum, field: amount}
    at: [288, 56]
  - name: Totals
    write_text: totals.csv
    at: [400, 56]
  - name: Small orders
    write_text: small_orders.csv
    at: [288, 144]
