#include "files/text/header.h"

#include <algorithm>
#include <numeric>

#include "files/charset.h"

namespace decant::files {
namespace {

constexpr std::string_view kTitleAdvice =
    "for a title above the header, set \"skip_lines\"; for a file without one, \"header: false\"";

std::vector<Field> named(const std::vector<std::string>& names) {
  std::vector<Field> fields;
  fields.reserve(names.size());
  for (const std::string& name : names) fields.push_back({name});
  return fields;
}

/// Names as a step's fields would have them, where a second "a" is "a_1".
Schema made_distinct(const std::vector<std::string>& names) {
  Schema schema;
  for (Field& field : named(names)) schema.add(std::move(field));
  return schema;
}

}  // namespace

Header::Header(const Cells& cells, const Dialect& dialect, const std::string& charset)
    : line_(cells.lines.front()) {
  for (const std::string_view text : cells.texts) {
    if (!is_utf8(text) || text.find('\0') != std::string_view::npos) {
      throw Error("bad_encoding", "the header is not {} text", charset)
          .at({.line = line_})
          .help("set \"encoding\", such as windows-1252 or UTF-16LE, or \"compression\"");
    }
    names_.emplace_back(trimmed(text, Trim::Both));
  }
  if (names_.size() > 1) {
    is_spaced_ = std::all_of(cells.texts.begin() + 1, cells.texts.end(),
                             [](std::string_view text) { return text.starts_with(' '); });
    return;
  }
  for (const std::string_view other : {";", "\t", "|", ","}) {
    if (other == dialect.separator || names_[0].find(other) == std::string::npos) continue;
    separator_advice_ = message("set \"separator\" to \"{}\"", other == "\t" ? "\\t" : other);
    return;
  }
}

std::vector<TextField> Header::as_fields() const {
  if (!separator_advice_.empty()) {
    throw Error("bad_header", "the header {} has no separator", quoted_value(names_[0]))
        .at({.line = line_})
        .help(separator_advice_ + "; for a title above the header, set \"skip_lines\"");
  }
  if (const auto blank = std::ranges::find(names_, ""); blank != names_.end()) {
    throw Error("bad_header", "column {} of the header has no name", blank - names_.begin() + 1)
        .at({.line = line_})
        .help(message("list the \"fields\" to read; {}", kTitleAdvice));
  }
  std::vector<TextField> fields;
  for (Field& field : named(names_)) fields.push_back({std::move(field)});
  return fields;
}

std::vector<size_t> Header::places_of(const Schema& fields, bool whole) const {
  const Schema columns = made_distinct(names_);
  std::vector<size_t> places;
  for (const Field& field : fields) {
    const auto place = columns.find(field.name);
    if (!place) {
      throw Error("unknown_column", "the header has no column \"{}\"", field.name)
          .at({.line = line_})
          .note("its columns are " + quoted_value(join(names_, ", ")))
          .help(separator_advice_)
          .help(did_you_mean(field.name, names_))
          .help(kTitleAdvice);
    }
    places.push_back(*place);
  }
  if (whole && places.size() < names_.size()) {
    throw Error("bad_header", "this file has columns that the first one lacks")
        .at({.line = line_})
        .note("its columns are " + quoted_value(join(names_, ", ")))
        .help("list the \"fields\" to read");
  }
  return places;
}

std::optional<std::string> declared_separator(std::string_view line) {
  if (line.size() > 2 && line.starts_with('"') && line.ends_with('"')) {
    line = line.substr(1, line.size() - 2);
  }
  if (line.size() != 5 || !equals_ignoring_case(line.substr(0, 4), "sep=")) return std::nullopt;
  return std::string(line.substr(4));
}

std::vector<size_t> places_in_order(size_t count) {
  std::vector<size_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

}  // namespace decant::files
