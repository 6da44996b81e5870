#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace decant {

/// An option's text as it was written: it may hold variables, so resolve it before use.
struct Text {
  std::string raw;

  Text() = default;
  Text(std::string text) : raw(std::move(text)) {}
  Text(const char* text) : raw(text) {}
  bool empty() const { return raw.empty(); }
};

/// Named texts. A copy is a cheap snapshot: later changes to either side do not reach the other.
class Variables {
 public:
  using Map = std::map<std::string, std::string, std::less<>>;

  std::optional<std::string> get(std::string_view name) const;
  /// Whether the variable is set to Y, YES or TRUE, in any letter case.
  bool is_on(std::string_view name) const;
  /// The value of a variable named like a password is remembered as a secret.
  void set(std::string_view name, std::string_view value);
  void unset(std::string_view name);
  const Map& all() const { return *values_; }

  /// These, and the process's environment variables where these have no value.
  Variables over_environment() const;

  /// Replaces `%%NAME%%`, then `${NAME}`, then `$[hex]`. An unknown name stays as it is written.
  std::string resolve(const Text& text) const;

 private:
  Map& own_values();

  std::shared_ptr<Map> values_ = std::make_shared<Map>();
};

}  // namespace decant
