-- psql -v rows=N -f data.sql makes the tables, and the CSV files in the working folder.
-- The same N gives the same data: ten columns of the common types, some NULLs, some quoted texts.
\set ON_ERROR_STOP on
CREATE TABLE sales AS
SELECT n::bigint AS id,
       nullif(x % 1000, x % 20 * 50)::integer AS units,
       (CASE WHEN y % 25 > 0 THEN y % 9000000 / 100.0 END)::numeric(12, 2) AS price,
       (greatest(x % 900000000, 100) / 1e6)::double precision AS weight,  -- never in exponent form
       'shelf_' || y / 25 % 100 AS shelf,
       'customer_' || x / 1000 % 110000 AS customer,
       CASE y / 7 % 10 WHEN 0 THEN NULL
                       WHEN 1 THEN 'fragile, ' || left(md5(n::text), 21)
                       ELSE md5(n::text) END AS remark,
       date '2016-01-01' + (y / 3 % 3650)::integer AS day,
       timestamp '2021-01-01' + x / 7 % 150000000 * interval '1 second' AS seen,
       y % 2 = 1 AS paid
FROM generate_series(1, :rows) AS n,
     LATERAL (SELECT hashint8extended(n, 1) >> 8 & (1::bigint << 48) - 1 AS x,
                     hashint8extended(n, 2) >> 8 & (1::bigint << 48) - 1 AS y) AS random;
VACUUM (FREEZE, ANALYZE) sales;
CREATE TABLE sales_copy (LIKE sales);
CREATE TABLE sales_merged (LIKE sales, PRIMARY KEY (id));

CREATE TEMP VIEW exported AS
SELECT id, units, price, weight, shelf, customer, remark, day, seen,
       CASE WHEN paid THEN 'Y' ELSE 'N' END AS paid
FROM sales;
\copy (TABLE exported) TO 'sales.csv' CSV HEADER
\copy (SELECT * FROM exported WHERE id <= 200000) TO 'changes.csv' CSV HEADER
\copy (SELECT 'customer_' || n AS customer, 'area_' || n % 12 AS area, n % 5 AS band FROM generate_series(0, 99999) AS n) TO 'customers.csv' CSV HEADER
CHECKPOINT;
