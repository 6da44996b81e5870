-- A small shop, for the examples. Running it again puts its own rows back and leaves others alone.
CREATE TABLE IF NOT EXISTS customers (id integer PRIMARY KEY, name varchar(40), country char(2));
DELETE FROM customers WHERE id <= 3;
INSERT INTO customers VALUES
    (1, 'North Books', 'GB'),
    (2, 'Café Lumière', 'FR'),
    (3, 'O''Hara & Sons', 'IE');

CREATE TABLE IF NOT EXISTS orders (
    id integer PRIMARY KEY, customer_id integer, amount decimal(10, 2), placed_on date);
DELETE FROM orders WHERE id <= 5;
INSERT INTO orders VALUES
    (1, 1, 42.50, '2026-03-01'),
    (2, 2, 180.25, '2026-03-01'),
    (3, 3, 99.99, '2026-03-02'),
    (4, 1, 1250.10, '2026-03-04'),
    (5, 2, 7.75, '2026-03-04');
