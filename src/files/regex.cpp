#include "files/regex.h"

#include <pcre2.h>

#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "files/regex_syntax.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

/// What one search may spend: steps, steps for each byte of its text, and memory.
constexpr uint64_t kMostSteps = 50'000'000;
constexpr uint64_t kMostStepsPerByte = 100;
constexpr uint32_t kMostKibibytes = 512 * 1024;

template <auto kFree>
struct Free {
  void operator()(auto* handle) const { kFree(handle); }
};
using Code = std::unique_ptr<pcre2_code, Free<pcre2_code_free>>;

std::string reason(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

PCRE2_SPTR bytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

/// What a thread's searches work in.
struct Scratch {
  std::unique_ptr<pcre2_match_context, Free<pcre2_match_context_free>> limits{
      pcre2_match_context_create(nullptr)};
  std::unique_ptr<pcre2_match_data, Free<pcre2_match_data_free>> match;
  size_t pairs = 0;
};

/// Where the next search starts: Java moves one character past an empty match.
size_t after_match(std::string_view text, const PCRE2_SIZE* offsets) {
  size_t next = offsets[1];
  if (offsets[0] != offsets[1]) return next;
  if (next == text.size()) return next + 1;
  next_character(text, next);
  return next;
}

Error bad_replacement(std::string_view replacement, std::string_view why) {
  return Error("bad_replacement", "the replacement {} {}", quoted_value(replacement), why)
      .help(R"(write \$ for a dollar sign and \\ for a backslash)");
}

}  // namespace

class Regex::Compiled {
 public:
  Compiled(std::string_view pattern, const RegexFlags& flags) : pattern_(pattern) {
    const std::string translated = to_pcre2_syntax(pattern, flags);
    anywhere_ = compile(translated, 0);
    whole_ = compile(translated, PCRE2_ANCHORED | PCRE2_ENDANCHORED);
    pcre2_pattern_info(whole_.get(), PCRE2_INFO_CAPTURECOUNT, &group_count_);
  }

  size_t group_count() const { return group_count_; }

  // These give where each group starts and ends, until the thread's next search, or null.
  const PCRE2_SIZE* match(std::string_view text) const { return search(whole_, text, 0); }
  const PCRE2_SIZE* find(std::string_view text, size_t from) const {
    return from > text.size() ? nullptr : search(anywhere_, text, from);
  }

  bool fill(Groups& groups, std::string_view text, const PCRE2_SIZE* offsets) const {
    if (offsets == nullptr) return false;
    groups.resize(group_count_ + 1);
    for (size_t i = 0; i < groups.size(); ++i) groups[i] = group(i, text, offsets);
    return true;
  }

  void expand(std::string_view replacement, std::string_view text, const PCRE2_SIZE* offsets,
              Bytes& out) const {
    for (size_t i = 0; i < replacement.size();) {
      const char byte = replacement[i++];
      if (byte == '$') {
        out.append(group(read_reference(replacement, i), text, offsets).value_or(""));
      } else if (byte != '\\') {
        out.append(byte);
      } else if (i < replacement.size()) {
        out.append(replacement[i++]);
      } else {
        throw bad_replacement(replacement, "ends in a backslash");
      }
    }
  }

 private:
  static std::optional<std::string_view> group(size_t number, std::string_view text,
                                               const PCRE2_SIZE* offsets) {
    const PCRE2_SIZE start = offsets[2 * number];
    if (start == PCRE2_UNSET) return std::nullopt;
    return text.substr(start, offsets[2 * number + 1] - start);
  }

  Code compile(const std::string& translated, uint32_t flags) const {
    int problem = 0;
    PCRE2_SIZE offset = 0;
    Code code(pcre2_compile(bytes(translated), translated.size(),
                            flags | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &problem, &offset,
                            nullptr));
    if (!code) throw not_a_regex(pattern_, reason(problem));
    pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
    return code;
  }

  const PCRE2_SIZE* search(const Code& code, std::string_view text, size_t from) const {
    thread_local Scratch scratch;
    if (scratch.pairs <= group_count_) {
      scratch.pairs = group_count_ + 1;
      scratch.match.reset(pcre2_match_data_create(group_count_ + 1, nullptr));
      pcre2_set_heap_limit(scratch.limits.get(), kMostKibibytes);
    }
    const uint64_t steps = kMostSteps + kMostStepsPerByte * text.size();
    pcre2_set_match_limit(scratch.limits.get(),
                          static_cast<uint32_t>(std::min<uint64_t>(steps, UINT32_MAX)));
    const auto attempt = [&](uint32_t flags) {
      return pcre2_match(code.get(), bytes(text), text.size(), from, flags, scratch.match.get(),
                         scratch.limits.get());
    };
    int result = attempt(0);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = attempt(PCRE2_NO_JIT);
    if (result == PCRE2_ERROR_NOMATCH) return nullptr;
    if (result >= 0) return pcre2_get_ovector_pointer(scratch.match.get());
    throw Error("bad_pattern", "the regular expression {} gave up on {}: {}",
                quoted_value(pattern_), quoted_value(text), reason(result))
        .help("it backtracks too much; avoid a repeat inside a repeat, such as (a+)+");
  }

  /// The group that follows a dollar sign. Digits count for as long as they name a group.
  size_t read_reference(std::string_view replacement, size_t& position) const {
    const std::string_view rest = replacement.substr(position);
    if (const size_t end = rest.find('}'); rest.starts_with('{') && end != std::string::npos) {
      const std::string name(rest.substr(1, end - 1));
      const int number = pcre2_substring_number_from_name(whole_.get(), bytes(name));
      if (number < 0) throw bad_replacement(replacement, "names a group that the pattern lacks");
      position += end + 1;
      return static_cast<size_t>(number);
    }
    if (rest.empty() || !is_digit(rest[0])) {
      throw bad_replacement(replacement, "has a dollar sign that no group follows");
    }
    size_t number = replacement[position++] - '0';
    if (number > group_count_) {
      throw bad_replacement(replacement, "names a group that the pattern lacks");
    }
    for (; position < replacement.size() && is_digit(replacement[position]); ++position) {
      const size_t longer = number * 10 + (replacement[position] - '0');
      if (longer > group_count_) break;
      number = longer;
    }
    return number;
  }

  std::string pattern_;
  Code anywhere_;
  Code whole_;
  uint32_t group_count_ = 0;
};

Regex::Regex(std::string_view pattern, const RegexFlags& flags)
    : compiled_(std::make_shared<Compiled>(pattern, flags)) {}

size_t Regex::group_count() const { return compiled_->group_count(); }

bool Regex::matches(std::string_view text) const { return compiled_->match(text) != nullptr; }

bool Regex::matches(std::string_view text, Groups& groups) const {
  return compiled_->fill(groups, text, compiled_->match(text));
}

bool Regex::find(std::string_view text, size_t from, Groups& groups) const {
  return compiled_->fill(groups, text, compiled_->find(text, from));
}

void Regex::replace(std::string_view text, std::string_view replacement, Bytes& out,
                    Replace which) const {
  size_t done = 0;
  for (const PCRE2_SIZE* offsets = compiled_->find(text, 0); offsets != nullptr;
       offsets = compiled_->find(text, after_match(text, offsets))) {
    out.append(text.substr(done, offsets[0] - done));
    compiled_->expand(replacement, text, offsets, out);
    done = offsets[1];
    if (which == Replace::First) break;
  }
  out.append(text.substr(done));
}

std::string Regex::replace(std::string_view text, std::string_view replacement,
                           Replace which) const {
  Bytes out;
  replace(text, replacement, out, which);
  return std::string(out.view());
}

std::string Regex::quote_replacement(std::string_view text) {
  return replace_all(replace_all(text, "\\", "\\\\"), "$", "\\$");
}

std::vector<std::string_view> Regex::split(std::string_view text, int limit) const {
  std::vector<std::string_view> parts;
  size_t done = 0;
  for (const PCRE2_SIZE* offsets = compiled_->find(text, 0); offsets != nullptr;
       offsets = compiled_->find(text, after_match(text, offsets))) {
    if (limit > 0 && parts.size() + 1 == static_cast<size_t>(limit)) break;
    if (offsets[1] == 0) continue;
    parts.push_back(text.substr(done, offsets[0] - done));
    done = offsets[1];
  }
  if (parts.empty()) return {text};
  parts.push_back(text.substr(done));
  while (limit == 0 && !parts.empty() && parts.back().empty()) parts.pop_back();
  return parts;
}

}  // namespace decant::files
