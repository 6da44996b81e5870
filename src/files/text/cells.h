#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace decant::files {

/// A longer record is refused, since it is most likely a quote that never closes.
constexpr size_t kLongestRecord = size_t{256} << 20;
/// How much text is parsed in one task.
constexpr size_t kBlockBytes = size_t{512} << 10;
/// The most values in one task, which bounds memory where lines are short and fields are many.
constexpr size_t kMostCells = size_t{256} << 10;
constexpr size_t kWholeRow = static_cast<size_t>(-1);

/// Whose reading of a text file applies.
enum class TextRules { Rfc4180, KettleCsv, KettleText, KettleOldText };

struct Dialect {
  TextRules rules = TextRules::Rfc4180;
  std::string separator = ",";
  std::string quote = "\"";
  std::string escape;
};

/// What is wrong with one row of a file. The rows around it are fine.
struct TextProblem {
  size_t row = 0;
  size_t field = kWholeRow;
  std::string value;
  std::string message;
  std::string help;
};

/// Records cut into texts, `width` for each. The texts point into the file's block or into `owned`.
/// One with a null pointer was absent, or empty and without quotes.
struct Cells {
  size_t width = 0;
  std::vector<std::string_view> texts;
  std::deque<std::string> owned;
  /// The line on which each record starts.
  std::vector<int64_t> lines;
  std::vector<TextProblem> problems;
  /// Under RFC 4180, the first record of nothing but separators.
  std::optional<size_t> first_empty_row;
  /// Why nothing after these records can be trusted. Its location has only a line.
  std::optional<Error> failure;

  size_t rows() const { return lines.size(); }
  std::string_view keep(std::string text) { return owned.emplace_back(std::move(text)); }
};

Error unclosed_quote(int64_t line);
Error record_too_long(int64_t line);

}  // namespace decant::files
