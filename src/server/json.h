#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/node.h"

namespace decant::server {

/// A JSON value, as its text.
class Json {
 public:
  Json() = default;
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(bool flag) : text_(flag ? "true" : "false") {}
  Json(double number);
  template <std::integral Integer>
  Json(Integer number) : text_(std::to_string(number)) {}
  Json(const std::vector<Json>& items);
  Json(const std::vector<std::string>& texts)
      : Json(std::vector<Json>(texts.begin(), texts.end())) {}
  /// Every scalar becomes a string.
  Json(const Node& node);

  static Json object(const std::vector<std::pair<std::string_view, Json>>& members);
  /// A text that is JSON already.
  static Json raw(std::string text);

  const std::string& text() const { return text_; }

 private:
  std::string text_ = "null";
};

/// A list with what `convert` makes of each item.
template <typename Items, typename Convert>
Json json_list(const Items& items, const Convert& convert) {
  std::vector<Json> converted;
  converted.reserve(std::size(items));
  for (const auto& item : items) converted.push_back(convert(item));
  return converted;
}

/// Numbers and Booleans become their texts. Throws "bad_request".
Node parse_json(const std::string& text);

}  // namespace decant::server
