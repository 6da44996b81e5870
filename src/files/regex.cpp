#include "files/regex.h"

#include <pcre2.h>

#include <array>

#include "base/diagnostic.h"

namespace decant::files {
namespace {

std::string reason(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

PCRE2_SPTR bytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

struct Regex::Compiled {
  std::string pattern;
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code;
};

Regex::Regex(std::string_view pattern) {
  // Java's dot stops at every kind of line end, and it spells a code point \uXXXX.
  const std::unique_ptr<pcre2_compile_context, decltype(&pcre2_compile_context_free)> context(
      pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANY);
  constexpr uint32_t kFlags =
      PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_ALT_BSUX;
  int problem = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code =
      pcre2_compile(bytes(pattern), pattern.size(), kFlags, &problem, &offset, context.get());
  if (code == nullptr) {
    throw Error("bad_pattern", "{} is not a regular expression: {} at character {}",
                quoted_value(pattern), reason(problem), offset + 1);
  }
  compiled_ = std::make_shared<Compiled>(Compiled{std::string(pattern), {code, pcre2_code_free}});
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
}

bool Regex::matches(std::string_view text) const {
  thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const auto attempt = [&](uint32_t flags) {
    return pcre2_match(compiled_->code.get(), bytes(text), text.size(), 0, flags, match.get(),
                       nullptr);
  };
  int result = attempt(0);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = attempt(PCRE2_NO_JIT);
  if (result < PCRE2_ERROR_NOMATCH) {
    throw Error("bad_pattern", "the regular expression {} gave up on {}: {}",
                quoted_value(compiled_->pattern), quoted_value(text), reason(result));
  }
  return result >= 0;
}

}  // namespace decant::files
