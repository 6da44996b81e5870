#include "base/variables.h"

#include <unistd.h>

#include <charconv>

#include "base/diagnostic.h"
#include "base/secrets.h"

namespace decant {
namespace {

constexpr int kDeepest = 50;
constexpr size_t kLongestExpansion = size_t{256} << 20;

/// Calls `replace` with what stands between each `open` and the next `close`.
template <typename Replace>
std::string replace_between(std::string_view text, std::string_view open, std::string_view close,
                            const Replace& replace) {
  std::string result;
  for (size_t start = 0; (start = text.find(open)) != std::string_view::npos;) {
    const size_t end = text.find(close, start + open.size());
    if (end == std::string_view::npos) break;
    result += text.substr(0, start);
    result += replace(text.substr(start + open.size(), end - start - open.size()));
    text.remove_prefix(end + close.size());
    if (result.size() > kLongestExpansion) {
      throw Error("limit", "variables expand to more than 256 MB of text");
    }
  }
  return result += text;
}

std::string substitute(std::string_view text, const Variables::Map& values, std::string_view open,
                       std::string_view close, int depth) {
  return replace_between(text, open, close, [&](std::string_view name) {
    const auto found = values.find(name);
    if (found == values.end()) return message("{}{}{}", open, name, close);
    if (depth > kDeepest) {
      throw Error("variable_loop", "variable \"{}\" is defined by itself", name)
          .help("give it a value that does not lead back to it");
    }
    return substitute(found->second, values, open, close, depth + 1);
  });
}

// Kettle decodes each byte by itself, and takes what is not hexadecimal for 0.
std::string decode_hex(std::string_view list) {
  std::string bytes;
  for (const std::string& digits : split(list, ",")) {
    unsigned value = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value, 16).ptr != end) value = 0;
    bytes += static_cast<char>(value);
  }
  return bytes;
}

}  // namespace

std::optional<std::string> Variables::get(std::string_view name) const {
  const auto found = values_->find(name);
  if (found == values_->end()) return std::nullopt;
  return found->second;
}

bool Variables::is_on(std::string_view name) const {
  const std::string value = to_upper(get(name).value_or(""));
  return value == "Y" || value == "YES" || value == "TRUE";
}

void Variables::set(std::string_view name, std::string_view value) {
  if (names_a_secret(name)) remember_secret(value);
  own_values().insert_or_assign(std::string(name), std::string(value));
}

void Variables::unset(std::string_view name) { own_values().erase(std::string(name)); }

Variables Variables::over_environment() const {
  Variables merged = *this;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view entry = *each;
    const size_t equals = entry.find('=');
    if (equals != std::string_view::npos && !values_->contains(entry.substr(0, equals))) {
      merged.set(entry.substr(0, equals), entry.substr(equals + 1));
    }
  }
  return merged;
}

Variables::Map& Variables::own_values() {
  if (values_.use_count() > 1) values_ = std::make_shared<Map>(*values_);
  return *values_;
}

std::string Variables::resolve(const Text& text) const {
  if (text.raw.find_first_of("$%") == std::string::npos) return text.raw;
  const std::string windows = substitute(text.raw, *values_, "%%", "%%", 0);
  return replace_between(substitute(windows, *values_, "${", "}", 0), "$[", "]", decode_hex);
}

}  // namespace decant
