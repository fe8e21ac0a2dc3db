#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "proxy/settings.h"
#include "proxy/tools/parameters.h"
#include "support/case_file.h"

namespace sluice::proxy {
namespace {

TEST(DeclaredTools, AreCheckedWhenTheFileLoads) {
  testing::run_case_file("tests/proxy/tools/declarations.txt", [](const std::string& text) -> std::string {
    const std::string warehouse = text.contains("warehouse:") ? "" : "\nwarehouse: {type: databricks}";
    try {
      read_settings(text + "\nversion: 1" + warehouse, "test.yaml", {});
      return "loads";
    } catch (const policy::ConfigError& error) {
      return error.what();
    }
  });
}

TEST(ToolParameters, AreBoundAsValuesOfTheirType) {
  testing::run_case_file("tests/proxy/tools/arguments.txt", [](const std::string& text) {
    const std::string type = text.substr(0, text.find('\n'));
    const auto values = boost::json::parse('[' + text.substr(type.size()) + ']', {},
                                           {.numbers = boost::json::number_precision::precise});
    std::string results = boost::json::serialize(schema_of({.type = type}));
    for (const boost::json::value& value : values.as_array()) {
      const auto bound = bind_argument("p", type, value);
      results +=
          bound ? '\n' + bound->sql + " with " + bound->parameter.type + ' ' + bound->parameter.value.value_or("NULL")
                : "\nmust be " + bound.error();
    }
    return results;
  });
}

}  // namespace
}  // namespace sluice::proxy
