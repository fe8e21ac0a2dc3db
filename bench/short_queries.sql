SELECT * FROM orders LIMIT 10
SELECT count(*) AS orders, sum(amount) AS revenue FROM main.sales.orders WHERE created_at >= DATE '2026-01-01'
SELECT status, count(*) AS n, round(avg(amount), 2) AS mean FROM orders WHERE region IN ('EU', 'US') GROUP BY status ORDER BY n DESC
SELECT c.name, sum(o.amount) AS total FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.status = 'paid' GROUP BY c.name HAVING sum(o.amount) > 1000 ORDER BY total DESC LIMIT 20
SELECT date_trunc('MONTH', created_at) AS month, count(DISTINCT customer_id) AS buyers FROM orders WHERE created_at BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1 ORDER BY 1
WITH ranked AS (SELECT id, customer_id, amount, row_number() OVER (PARTITION BY customer_id ORDER BY amount DESC) AS place FROM orders) SELECT customer_id, id, amount FROM ranked WHERE place <= 3 ORDER BY customer_id, place
SELECT r.name, sum(CASE WHEN o.status = 'refunded' THEN 1 ELSE 0 END) / count(*) AS refund_rate FROM orders o LEFT JOIN ref.regions r ON r.code = o.region WHERE o.amount IS NOT NULL GROUP BY r.name ORDER BY refund_rate DESC
SELECT id, name, email FROM customers c WHERE lower(name) LIKE '%smith%' AND NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.created_at > date_sub(current_date(), 90))
SELECT 'orders' AS source, min(created_at) AS earliest, max(created_at) AS latest FROM orders UNION ALL SELECT 'customers', min(signed_up_at), max(signed_up_at) FROM customers UNION ALL SELECT 'returns', min(returned_at), max(returned_at) FROM returns
WITH daily AS (SELECT CAST(created_at AS DATE) AS day, sum(amount) AS revenue FROM orders GROUP BY CAST(created_at AS DATE)) SELECT day, revenue, avg(revenue) OVER (ORDER BY day ROWS BETWEEN 6 PRECEDING AND CURRENT ROW) AS weekly, revenue - lag(revenue) OVER (ORDER BY day) AS change FROM daily ORDER BY day DESC LIMIT 30
