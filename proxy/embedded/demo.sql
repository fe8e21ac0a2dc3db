-- The demo's rows, one statement a paragraph. `chance` stands in for a random number from 0 up to 1.
CREATE MACRO chance(n, salt) AS (hash(n * 64 + salt) % 1000000) / 1000000

CREATE TABLE carriers AS
SELECT id AS carrier_id, name AS carrier_name, mode, rate::DOUBLE AS on_time_rate
FROM (VALUES
  (1, 'Bluebird Freight', 'truck', 0.94), (2, 'Granite Haulage', 'truck', 0.89), (3, 'Prairie Line Rail', 'rail', 0.82),
  (4, 'Kestrel Air Cargo', 'air', 0.97), (5, 'Redwood Transport', 'truck', 0.91),
  (6, 'Junction Intermodal', 'intermodal', 0.85), (7, 'Copper State Trucking', 'truck', 0.78),
  (8, 'Ironbridge Railway', 'rail', 0.76), (9, 'Lantern Express', 'air', 0.95),
  (10, 'Two Rivers Logistics', 'intermodal', 0.88), (11, 'Northgate Carriers', 'truck', 0.86),
  (12, 'Saltmarsh Motor Lines', 'truck', 0.71)) AS v(id, name, mode, rate)

CREATE TABLE lanes AS
SELECT * FROM (VALUES
  (1, 'Chicago', 'Dallas', 925), (2, 'Los Angeles', 'Phoenix', 372), (3, 'Atlanta', 'Miami', 662),
  (4, 'Dallas', 'Houston', 239), (5, 'Los Angeles', 'Chicago', 2015), (6, 'Newark', 'Boston', 225),
  (7, 'Seattle', 'Portland', 174), (8, 'Chicago', 'Detroit', 283), (9, 'Memphis', 'Atlanta', 391),
  (10, 'Denver', 'Salt Lake City', 520), (11, 'Houston', 'Atlanta', 793), (12, 'Chicago', 'Newark', 779),
  (13, 'Dallas', 'Los Angeles', 1436), (14, 'Kansas City', 'Denver', 603), (15, 'Atlanta', 'Charlotte', 245),
  (16, 'Oakland', 'Seattle', 801), (17, 'Minneapolis', 'Chicago', 408), (18, 'Phoenix', 'Denver', 821),
  (19, 'Miami', 'Newark', 1272), (20, 'Seattle', 'Minneapolis', 1656)) AS v(lane_id, origin, destination, miles)

CREATE TABLE shipments AS
SELECT n::INTEGER AS shipment_id, carrier_id, lane_id, DATE '2025-01-01' + day AS ship_date, weight AS weight_lbs,
  ((120 + miles * (0.9 + weight / 25000) * CASE mode WHEN 'air' THEN 3.4 WHEN 'truck' THEN 1 ELSE 0.65 END)
    * (0.88 + 0.24 * chance(n, 5)))::DECIMAL(10, 2) AS cost_usd,
  chance(n, 6) < on_time_rate - CASE WHEN day > 325 THEN 0.07 ELSE -0.01 END AS delivered_on_time
FROM (
  SELECT n, 1 + floor(12 * pow(chance(n, 1), 1.7))::INTEGER AS carrier_id,
    1 + floor(20 * pow(chance(n, 2), 1.5))::INTEGER AS lane_id, floor(365 * pow((n - 1) / 5000, 0.9))::INTEGER AS day,
    200 + floor(43000 * pow(chance(n, 4), 2.2))::INTEGER AS weight
  FROM range(1, 5001) AS r(n))
JOIN carriers USING (carrier_id) JOIN lanes USING (lane_id)
ORDER BY n

-- Addresses, telephone numbers and social security numbers come from ranges that are never given to anyone.
CREATE MACRO person(n) AS
  string_split('Ada,Bruno,Chloe,Dmitri,Elena,Farid,Grace,Hiro,Ines,Jonas,Kavya,Liam,Mei,Noor,Omar,Priya,Rosa', ',')[1 + n % 17]
  || ' ' ||
  string_split('Abara,Berg,Costa,Dubois,Evans,Fischer,Garcia,Haddad,Ito,Jensen,Kim,Lopez,Moreau,Novak,Okafor,Patel,Quinn,Rossi,Singh', ',')[1 + n * 7 % 19]

CREATE TABLE customers AS
SELECT n::INTEGER AS customer_id, name, replace(lower(name), ' ', '.') || '@example.com' AS email,
  CASE WHEN n % 23 > 0 THEN printf('+1-%d-555-01%02d', 201 + n * 37 % 700, n * 13 % 100) END AS phone,
  printf('9%02d-00-%04d', n * 31 % 100, n * 7919 % 10000) AS ssn,
  CASE WHEN chance(n, 7) < 0.45 THEN 'US' WHEN chance(n, 7) < 0.8 THEN 'EU' ELSE 'APAC' END AS region,
  DATE '2021-01-01' + floor(1700 * chance(n, 8))::INTEGER AS signup_date,
  (50 + 90000 * pow(chance(n, 9), 4))::DECIMAL(10, 2) AS lifetime_value_usd
FROM (SELECT n, person(n) AS name FROM range(1, 301) AS r(n))

CREATE TABLE salaries AS
SELECT n::INTEGER AS employee_id, person(n + 260) AS name,
  string_split('Operations,Operations,Sales,Engineering,Finance', ',')[1 + n % 5] AS department,
  (500 * floor(90 + 260 * pow(chance(n, 10), 2)))::DECIMAL(10, 2) AS salary_usd
FROM range(1, 61) AS r(n)
