#include "sdk/guarded_text.h"

#include "net/link.h"

namespace decant {
namespace {

void require_values(std::string_view text, const Text& whole, const Scope& scope) {
  constexpr std::pair<std::string_view, std::string_view> kBrackets[] = {{"${", "}"}, {"%%", "%%"}};
  for (const auto& [open, close] : kBrackets) {
    for (size_t start = 0; (start = text.find(open, start)) != std::string_view::npos;) {
      start += open.size();
      const size_t end = text.find(close, start);
      if (end == std::string_view::npos) break;
      const std::string name = scope.resolve(std::string(text.substr(start, end - start)));
      const auto value = scope.variables().get(name);
      if (!value || trim(*value).empty()) {
        throw Error("unset_variable", "variable \"{}\" is {}, so nothing is deleted or moved", name,
                    value ? "empty" : "not set")
            .note(where_it_stands(whole))
            .help(message("set it with -p {}=VALUE", name));
      }
      // Kettle does not resolve %%NAME%% within the value of a ${NAME}, so that may name itself.
      require_values(open == "${" ? replace_all(*value, "%%", "") : *value, whole, scope);
      start = end + close.size();
    }
  }
}

}  // namespace

std::string where_it_stands(const Text& text) {
  const std::string_view written = trim(text.raw);
  const bool has_url = written.find("://") != std::string_view::npos;
  return "in " + quoted_value(has_url ? net::shown_url(written) : std::string(written));
}

std::string resolve_guarded(const Text& text, const Scope& scope) {
  // This comes first since it refuses variables that define each other.
  std::string resolved = scope.resolve(text);
  require_values(text.raw, text, scope);
  return resolved;
}

}  // namespace decant
