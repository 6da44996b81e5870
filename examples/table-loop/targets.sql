CREATE TABLE IF NOT EXISTS tables_to_copy (table_name varchar(60) PRIMARY KEY, row_filter varchar(200));
DELETE FROM tables_to_copy WHERE table_name IN ('customers', 'orders');
INSERT INTO tables_to_copy VALUES ('customers', 'country <> ''GB'''), ('orders', 'amount >= 100');

CREATE TABLE IF NOT EXISTS raw_customers (
    id integer, name varchar(40), country char(2), origin varchar(20));
CREATE TABLE IF NOT EXISTS raw_orders (
    id integer, customer_id integer, amount decimal(10, 2), placed_on date, origin varchar(20));
