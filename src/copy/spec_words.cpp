#include "copy/spec_words.h"

#include <array>

#include "base/diagnostic.h"

namespace decant::copy {
namespace {

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 4> kModes = {"", "replace", "append", "merge"};
constexpr std::array<std::string_view, 5> kFormats = {"", "parquet", "csv", "jsonl", "xlsx"};
constexpr std::array<std::string_view, 3> kIfEmptied = {"fail", "reload", "continue"};

constexpr int kMostParallel = 256;

template <typename Choice, size_t Count>
Choice choose(std::string_view word, const std::array<std::string_view, Count>& words) {
  std::vector<std::string> known;
  for (size_t i = 0; i < Count; ++i) {
    if (words[i].empty()) continue;
    if (equals_ignoring_case(word, words[i])) return static_cast<Choice>(i);
    known.emplace_back(words[i]);
  }
  throw Error("bad_option", "{} is not one of {}", quoted_value(word), join(known, ", "));
}

int number_between(std::string_view text, int least, int most) {
  const int64_t number = parse_integer(text).value_or(-1);
  if (number >= least && number <= most) return static_cast<int>(number);
  throw Error("bad_option", "{} is not a whole number from {} to {}", quoted_value(text), least,
              with_commas(most));
}

}  // namespace

Mode parse_mode(std::string_view word) { return choose<Mode>(word, kModes); }
FileFormat parse_file_format(std::string_view word) { return choose<FileFormat>(word, kFormats); }
IfEmptied parse_if_emptied(std::string_view word) { return choose<IfEmptied>(word, kIfEmptied); }
int parse_parallel(std::string_view text) { return number_between(text, 1, kMostParallel); }
int parse_line_count(std::string_view text) { return number_between(text, 0, 1'000'000'000); }

std::string parse_separator(std::string_view text) {
  return std::string(text == "tab" || text == "\\t" ? "\t" : text);
}

std::string word_for(Mode mode) { return std::string(kModes[static_cast<size_t>(mode)]); }
std::string word_for(FileFormat format) {
  return std::string(kFormats[static_cast<size_t>(format)]);
}
std::string word_for(IfEmptied choice) {
  return std::string(kIfEmptied[static_cast<size_t>(choice)]);
}

std::vector<std::string> names_in(std::string_view list) {
  std::vector<std::string> names;
  for (const std::string& name : split(list, ",")) {
    if (!trim(name).empty()) names.emplace_back(trim(name));
  }
  return names;
}

}  // namespace decant::copy
