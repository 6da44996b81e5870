#include "files/text/line_reader.h"

#include <algorithm>

#include "files/text/csv_splitter.h"
#include "files/text/header.h"
#include "files/text/line_splitter.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

bool holds_odd_count(std::string_view text, std::string_view mark) {
  bool odd = false;
  for (size_t at = 0; (at = text.find(mark, at)) != std::string_view::npos; at += mark.size()) {
    odd = !odd;
  }
  return odd;
}

bool matches(std::string_view line, const LineFilter& filter) {
  if (filter.text.empty()) return false;
  if (filter.position < 0) return line.find(filter.text) != std::string_view::npos;
  size_t at = java_prefix(line, filter.position).size();
  for (size_t wanted = 0; wanted < filter.text.size();) {
    if (at == line.size()) return false;
    if (fold_case(next_character(line, at)) != fold_case(next_character(filter.text, wanted))) {
      return false;
    }
  }
  return true;
}

}  // namespace

LineReader::LineReader(ByteSource& text, LineLayout layout, size_t block_bytes)
    : blocks_(text, block_bytes), layout_(std::move(layout)), block_(blocks_.next()) {
  unread_ = block_.view();
  size_t to_skip = layout_.skip_lines;
  if (layout_.quoting && layout_.quoting->rules == TextRules::Rfc4180) {
    if (auto separator = declared_separator(unread_.substr(0, unread_.find_first_of("\r\n")))) {
      layout_.quoting->separator = std::move(*separator);
      ++to_skip;
    }
  }
  for (std::string_view line, ending; to_skip > 0 && next_line(line, ending);) --to_skip;
  for (TextRecord record; std::cmp_less(taken_, layout_.header_lines); ++taken_) {
    if (!next_kept(record, false)) break;
    header_ = record;
  }
}

void LineReader::jump_to(ByteSource& text) {
  blocks_.jump_to(text);
  unread_ = {};
  line_ = taken_ = 0;
  after_return_ = false;
  has_jumped_ = true;
}

bool LineReader::next_line(std::string_view& line, std::string_view& ending) {
  if (unread_.empty()) {
    block_ = blocks_.next();
    unread_ = block_.view();
    if (unread_.empty() && blocks_.is_too_long()) throw record_too_long(line_ + 1);
    if (unread_.empty()) return false;
  }
  const char* const end = unread_.data() + unread_.size();
  line = {unread_.data(), ByteSet('\n', '\r').find(unread_.data(), end)};
  unread_.remove_prefix(line.size());
  if (layout_.ends == LineEnds::Mixed && unread_.starts_with('\r') &&
      !unread_.starts_with("\r\n")) {
    read_past_returns(line);
  }
  const bool is_pair = layout_.ends != LineEnds::Each && unread_.starts_with("\r\n");
  ending = unread_.substr(0, is_pair ? 2 : 1);
  // The second half of a pair is no line of its own in messages.
  if (!(after_return_ && line.empty() && ending == "\n")) ++line_;
  after_return_ = ending == "\r";
  unread_.remove_prefix(ending.size());
  return true;
}

void LineReader::read_past_returns(std::string_view& line) {
  without_returns_ = line;
  while (!unread_.empty() && !unread_.starts_with('\n')) {
    if (unread_.front() != '\r') without_returns_ += unread_.front();
    unread_.remove_prefix(1);
    if (!unread_.empty()) continue;
    if (without_returns_.size() > kLongestRecord) throw record_too_long(line_ + 1);
    block_ = blocks_.next();
    unread_ = block_.view();
  }
  if (unread_.empty() && line_ == 0 && !has_jumped_ && without_returns_.size() > line.size()) {
    throw Error("bad_line_ends", "the lines of this file end in carriage returns alone")
        .at({.line = 1})
        .help("the format \"mixed\" would read them all as one; set \"line_ends\" to any (DOS)");
  }
  line = without_returns_;
}

void LineReader::join_quoted_lines(TextRecord& record, std::string_view ending) {
  const Dialect& dialect = *layout_.quoting;
  const bool is_kettle = dialect.rules != TextRules::Rfc4180;
  if (dialect.quote.empty() || record.text.find(dialect.quote) == std::string::npos) return;
  // Kettle joins lines by the count of quotes alone, and so loses the rows after a 5" pipe.
  if (is_kettle && !holds_odd_count(record.text, dialect.quote)) return;
  bool is_open = ends_inside_quotes(record.text, false, dialect);
  while (is_open) {
    // Kettle drops a line break between quotes.
    if (!is_kettle) record.text += ending;
    std::string_view line;
    if (!next_line(line, ending)) throw unclosed_quote(record.line);
    record.text += line;
    if (record.text.size() > kLongestRecord) throw record_too_long(record.line);
    ++kept_;
    is_open = ends_inside_quotes(line, true, dialect);
  }
}

bool LineReader::next_record(TextRecord& record) {
  std::string_view line;
  std::string_view ending;
  if (stopped_ || !next_line(line, ending)) return false;
  record.text = line;
  record.line = line_;
  if (layout_.quoting) join_quoted_lines(record, ending);
  return true;
}

bool LineReader::passes_filters(std::string_view line) {
  bool needs_match = false;
  bool has_match = false;
  for (const LineFilter& filter : layout_.filters) {
    needs_match = needs_match || filter.keeps;
    if (!matches(line, filter)) continue;
    if (!filter.keeps) {
      stopped_ = filter.stops;
      return false;
    }
    has_match = true;
  }
  return has_match || !needs_match;
}

bool LineReader::next_kept(TextRecord& record, bool filtered) {
  while (next_record(record)) {
    if (record.text.empty() && layout_.skips_empty_lines) continue;
    if (filtered && !passes_filters(record.text)) continue;
    record.kept_before = kept_++;
    return true;
  }
  return false;
}

bool LineReader::next_before_footer(TextRecord& record) {
  if (layout_.footer_lines == 0 || layout_.rows_per_page > 0) return next_kept(record, true);
  while (maybe_footer_.size() <= layout_.footer_lines) {
    if (!next_kept(record, true)) return false;
    maybe_footer_.push_back(std::move(record));
    record = {};
  }
  record = std::move(maybe_footer_.front());
  maybe_footer_.pop_front();
  return true;
}

bool LineReader::next(TextRecord& record) {
  if (layout_.rows_per_page > 0 && rows_on_page_ == layout_.rows_per_page) {
    rows_on_page_ = 0;
    for (size_t i = 0; i < layout_.footer_lines + layout_.header_lines; ++i, ++taken_) {
      if (!next_kept(record, true)) return false;
    }
  }
  if (!next_before_footer(record)) return false;
  TextRecord more;
  for (size_t i = 0; i < layout_.wraps && next_before_footer(more); ++i) record.text += more.text;
  ++rows_on_page_;
  ++taken_;
  return true;
}

}  // namespace decant::files
