#include "files/text/line_splitter.h"

#include "values/unicode.h"

namespace decant::files {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool has_at(std::string_view line, size_t at, std::string_view mark) {
  if (mark.empty() || at >= line.size() || line[at] != mark.front()) return false;
  return mark.size() == 1 || line.substr(at).starts_with(mark);
}

bool holds_twice(std::string_view text, std::string_view mark) {
  if (mark.empty()) return false;
  for (size_t at = text.find(mark); at != kNone; at = text.find(mark, at + 1)) {
    if (has_at(text, at + mark.size(), mark)) return true;
  }
  return false;
}

/// What a value's text held that has to be taken out again.
struct Marks {
  bool doubled_quote = false;
  bool escaped_quote = false;
  bool escaped_separator = false;
};

/// Where the quote is that closes a value, searching from inside it.
size_t closing_quote(std::string_view line, size_t at, const Dialect& dialect, Marks& marks) {
  const std::string_view quote = dialect.quote;
  const std::string_view escape = dialect.escape;
  while (at < line.size()) {
    if (escape.empty()) at = line.find(quote, at);
    if (at == kNone) break;
    const bool is_quote = has_at(line, at, quote);
    const bool is_escape = has_at(line, at, escape);
    const size_t next = at + (is_quote ? quote.size() : escape.size());
    if ((is_quote || is_escape) && has_at(line, next, quote)) {
      (is_escape ? marks.escaped_quote : marks.doubled_quote) = true;
      at = next + quote.size();
    } else if (is_quote) {
      return at;
    } else {
      at = is_escape && has_at(line, next, escape) ? next + escape.size() : at + 1;
    }
  }
  return kNone;
}

/// The next separator that no escape stands before, or the end of the line.
size_t next_separator(std::string_view line, size_t at, const Dialect& dialect, Marks& marks) {
  for (; (at = line.find(dialect.separator, at)) != kNone; ++at) {
    size_t escapes = 0;
    for (std::string_view before = line.substr(0, at);
         !dialect.escape.empty() && before.ends_with(dialect.escape); ++escapes) {
      before.remove_suffix(dialect.escape.size());
    }
    const bool is_old = dialect.rules == TextRules::KettleOldText;
    if (is_old ? escapes == 0 : escapes % 2 == 0) return at;
    marks.escaped_separator = true;
  }
  return line.size();
}

/// Kettle halves doubled quotes until none is left, so a run of any length becomes one.
std::string without_runs(std::string_view text, std::string_view quote) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    if (has_at(text, at, quote) && has_at(text, at + quote.size(), quote)) {
      at += quote.size();
    } else {
      result += text[at++];
    }
  }
  return result;
}

std::string_view unescaped(std::string_view text, const Marks& marks, const Dialect& dialect,
                           Cells& cells) {
  const std::string& escape = dialect.escape;
  if (escape.empty()) {
    const bool changes = marks.doubled_quote && holds_twice(text, dialect.quote);
    return changes ? cells.keep(without_runs(text, dialect.quote)) : text;
  }
  if (text.find(escape) == kNone) return text;
  std::string result(text);
  if (marks.escaped_quote) result = replace_all(result, escape + dialect.quote, dialect.quote);
  if (marks.escaped_separator) {
    result = replace_all(result, escape + dialect.separator, dialect.separator);
  }
  if (dialect.rules != TextRules::KettleOldText) {
    result = replace_all(result, escape + escape, escape);
  }
  return cells.keep(std::move(result));
}

std::string_view part(std::string_view line, const Extent& extent) {
  return line.substr(std::min(extent.position, line.size()), extent.length);
}

}  // namespace

size_t split_kettle_line(std::string_view line, const Dialect& dialect, Cells& cells) {
  const size_t full = cells.texts.size() + cells.width;
  Marks marks;
  for (size_t at = 0; at <= line.size() && cells.texts.size() <= full;) {
    // Once Kettle has seen a doubled quote, it looks for them in the line's other values too.
    marks = {.doubled_quote = marks.doubled_quote};
    std::string_view text;
    if (has_at(line, at, dialect.quote)) {
      const size_t start = at + dialect.quote.size();
      const size_t close = std::min(closing_quote(line, start, dialect, marks), line.size());
      text = line.substr(start, close - start);
      // Kettle takes whatever follows the closing quote for the separator.
      at = close + dialect.quote.size() + dialect.separator.size();
      while (at < line.size() && (line[at] & 0xC0) == 0x80) ++at;
    } else {
      const size_t end = next_separator(line, at, dialect, marks);
      if (end > at) text = line.substr(at, end - at);
      at = end + dialect.separator.size();
    }
    cells.texts.push_back(unescaped(text, marks, dialect, cells));
  }
  const size_t count = cells.texts.size() + cells.width - full;
  cells.texts.resize(full);
  return count;
}

bool ends_inside_quotes(std::string_view line, bool starts_inside, const Dialect& dialect) {
  Marks marks;
  for (size_t at = 0; at <= line.size(); starts_inside = false) {
    if (starts_inside || has_at(line, at, dialect.quote)) {
      at = closing_quote(line, starts_inside ? at : at + dialect.quote.size(), dialect, marks);
      if (at == kNone) return true;
    }
    at = next_separator(line, at, dialect, marks) + dialect.separator.size();
  }
  return false;
}

void split_by_characters(std::string_view line, std::span<const Extent> extents, Cells& cells) {
  const bool is_simple = is_ascii(line);
  for (const Extent& extent : extents) {
    std::string_view text = part(line, extent);
    if (!is_simple) {
      const size_t start = java_prefix(line, extent.position).size();
      text = java_prefix(line, extent.position + extent.length).substr(start);
    }
    cells.texts.push_back(text.empty() ? std::string_view() : text);
  }
}

void split_by_bytes(std::string_view line, std::span<const Extent> extents, Recoder& recoder,
                    Cells& cells) {
  Bytes bytes;
  if (!recoder.encode(line, bytes)) {
    // Nothing can be measured on this line; each value reports the bytes that did not decode.
    cells.texts.insert(cells.texts.end(), extents.size(), line);
    return;
  }
  for (const Extent& extent : extents) {
    Bytes text;
    recoder.decode(part(bytes.view(), extent), true, text);
    cells.texts.push_back(text.empty() ? std::string_view() : cells.keep(std::string(text.view())));
  }
}

}  // namespace decant::files
