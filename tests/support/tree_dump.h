// A tree as text, field by field and without positions. It shares no code with the printer, so it can check it.
#pragma once

#include <boost/pfr/core.hpp>
#include <ranges>
#include <string>

#include "grammar/statement.h"

namespace sluice::testing {

template <typename T>
void dump(const T& node, std::string& out) {
  if constexpr (std::same_as<T, sql::Position>) {
    return;
  } else if constexpr (std::same_as<T, std::string>) {
    out += std::to_string(node.size()) + ":" + node;
  } else if constexpr (std::is_scalar_v<T>) {
    out += std::to_string(static_cast<int>(node));
  } else if constexpr (std::same_as<T, sql::Expr>) {
    dump(node.node, out);
  } else if constexpr (std::same_as<T, sql::Query>) {
    dump(node.with, out);
    dump(node.body, out);
    dump(node.ordering, out);
  } else if constexpr (std::ranges::range<T>) {
    out += '[';
    for (const auto& item : node) dump(item, out);
    out += ']';
  } else if constexpr (requires { *node; }) {
    out += node ? '+' : '-';
    if (node) dump(*node, out);
  } else if constexpr (requires { node.index(); }) {
    out += '#' + std::to_string(node.index());
    std::visit([&](const auto& alternative) { dump(alternative, out); }, node);
  } else {
    out += '{';
    boost::pfr::for_each_field(node, [&](const auto& field) { dump(field, out); });
    out += '}';
  }
  out += ' ';
}

template <typename T>
std::string dump(const T& node) {
  std::string out;
  dump(node, out);
  return out;
}

}  // namespace sluice::testing
