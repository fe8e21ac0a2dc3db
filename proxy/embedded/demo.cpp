#include "proxy/embedded/demo.h"

#include <algorithm>

namespace sluice::proxy::embedded {
namespace {

constexpr std::string_view demo_sql =
#include "demo.sql.inc"
    ;

const policy::ObjectName carriers{"samples", "logistics", "carriers"}, lanes{"samples", "logistics", "lanes"},
    shipments{"samples", "logistics", "shipments"}, customers{"samples", "crm", "customers"},
    salaries{"samples", "hr", "salaries"};

// A table is filled when it is first read, so that the start waits for none.
class Script {
 public:
  explicit Script(const Database& database) : database_(database) {}

  void run_past(std::size_t place) {
    const std::scoped_lock lock(mutex_);
    while (done_ <= place) {
      const std::size_t end = std::min(demo_sql.find("\n\n", done_ + 1), demo_sql.size());
      Connection(database_).run(std::string(demo_sql.substr(done_, end - done_)));
      done_ = end;
    }
  }

 private:
  const Database& database_;
  std::mutex mutex_;
  std::size_t done_ = 0;
};

struct DemoColumn {
  const char* name;
  Type type;
  const char* comment;
  bool nullable = false;
};

// The first column is the key.
void add_table(Contents& contents, const policy::ObjectName& name, std::uint64_t rows, const char* comment,
               const std::vector<DemoColumn>& columns, std::vector<policy::ForeignKey> foreign_keys = {}) {
  policy::TableInfo info{name, "MANAGED", comment, {}, {columns.front().name}, std::move(foreign_keys), rows};
  StoredTable& table = contents.tables[name];
  for (const DemoColumn& column : columns) {
    info.columns.push_back({column.name, name_of(column.type), column.nullable, column.comment});
    table.types.push_back(column.type);
  }
  table.info = std::make_shared<policy::TableInfo>(std::move(info));
  table.source = name.name;
}

void add_tables(Contents& contents) {
  const Type money = Type::decimal(10, 2);
  add_table(
      contents, carriers, 12, "The companies that move freight, one row each.",
      {{"carrier_id", Kind::integer, "Identifies the carrier."},
       {"carrier_name", Kind::string, "The carrier's trading name."},
       {"mode", Kind::string, "How it moves freight: truck, rail, air or intermodal."},
       {"on_time_rate", Kind::double_, "The share of on-time deliveries that its contract promises, from 0 to 1."}});
  add_table(contents, lanes, 20, "The routes that freight takes, one row for each direction.",
            {{"lane_id", Kind::integer, "Identifies the lane."},
             {"origin", Kind::string, "The city where freight is picked up."},
             {"destination", Kind::string, "The city where freight is delivered."},
             {"miles", Kind::integer, "The distance by road, in miles."}});
  add_table(contents, shipments, 5'000, "The loads shipped in 2025, one row each.",
            {{"shipment_id", Kind::integer, "Identifies the shipment."},
             {"carrier_id", Kind::integer, "The carrier that moved it."},
             {"lane_id", Kind::integer, "The lane that it took."},
             {"ship_date", Kind::date, "The day that it was picked up."},
             {"weight_lbs", Kind::integer, "Its weight, in pounds."},
             {"cost_usd", money, "What the carrier charged, in US dollars."},
             {"delivered_on_time", Kind::boolean, "Whether it arrived by the promised day."}},
            {{{"carrier_id"}, carriers, {"carrier_id"}}, {{"lane_id"}, lanes, {"lane_id"}}});
  add_table(contents, customers, 300,
            "The people who buy shipping, one row each. It holds personal data, all invented.",
            {{"customer_id", Kind::integer, "Identifies the customer."},
             {"name", Kind::string, "First and last name."},
             {"email", Kind::string, "Email address."},
             {"phone", Kind::string, "Telephone number, if known.", true},
             {"ssn", Kind::string, "Social security number."},
             {"region", Kind::string, "Sales region: US, EU or APAC."},
             {"signup_date", Kind::date, "The day that the account was opened."},
             {"lifetime_value_usd", money, "All that the customer has paid, in US dollars."}});
  add_table(contents, salaries, 60, "What each employee earns. All of it is invented.",
            {{"employee_id", Kind::integer, "Identifies the employee."},
             {"name", Kind::string, "First and last name."},
             {"department", Kind::string, "Operations, Sales, Engineering or Finance."},
             {"salary_usd", money, "Yearly pay, in US dollars."}});
}

}  // namespace

Contents create_demo(const Database& database) {
  Contents contents{{"samples", "logistics"}};
  add_tables(contents);
  const auto script = std::make_shared<Script>(database);
  for (auto& [name, table] : contents.tables) {
    table.before_use = {[script, place = demo_sql.find("CREATE TABLE " + name.name)] { script->run_past(place); }};
  }
  contents.comments = {{"samples", "Invented data for trying Sluice."},
                       {"samples.logistics", "Freight: carriers, lanes and shipments."},
                       {"samples.crm", "Customers and how to reach them."},
                       {"samples.hr", "Employees and their pay."}};
  contents.flows = {
      {{carriers, lanes},
       shipments,
       "1001",
       "/Shared/logistics/load_shipments",
       "-- Prices yesterday's loads and adds them to shipments.\n"
       "INSERT INTO samples.logistics.shipments\n"
       "SELECT n.* FROM new_loads n\n"
       "JOIN samples.logistics.carriers USING (carrier_id) JOIN samples.logistics.lanes USING (lane_id);\n",
       "501",
       "Nightly freight load",
       "load_shipments"},
      {{shipments},
       customers,
       "1002",
       "/Shared/crm/lifetime_value",
       "-- Totals what was shipped each month, for the customers' lifetime value.\n"
       "SELECT trunc(ship_date, 'MONTH') AS month, sum(cost_usd) FROM samples.logistics.shipments GROUP BY ALL;\n",
       "502",
       "Customer value refresh",
       "lifetime_value"},
  };
  return contents;
}

}  // namespace sluice::proxy::embedded
