#include "files/text/csv_reader.h"

#include "base/ordered_work.h"

namespace decant::files {

/// Lines count from 0 here, since a task does not know where its block starts.
struct CsvReader::Parsed {
  TextRows rows;
  CsvSplitter::Progress progress;
  std::optional<Error> failure;
};

namespace {

Error moved_down(const Error& error, int64_t lines) {
  Diagnostic diagnostic = error.diagnostic();
  diagnostic.location.line += lines;
  return Error(std::move(diagnostic));
}

}  // namespace

CsvReader::CsvReader(TextSource& text, Dialect dialect, size_t skip_lines, size_t block_bytes)
    : blocks_(text, block_bytes), charset_(text.charset().name()), dialect_(std::move(dialect)) {
  if (dialect_.rules == TextRules::Rfc4180) {
    if (auto separator = declared_separator(peek_line())) {
      dialect_.separator = std::move(*separator);
      skip_line();
    }
  }
  for (size_t i = 0; i < skip_lines; ++i) skip_line();
}

bool CsvReader::read_more() {
  // Doubling keeps the cost of starting a long record again in proportion to its length.
  const size_t had = unread().size();
  while (unread().size() <= 2 * had && !blocks_.has_ended()) {
    if (unread().size() > kLongestRecord || blocks_.is_too_long()) throw record_too_long(line_);
    pending_.append(blocks_.next().view());
  }
  return unread().size() > had;
}

void CsvReader::advance(const CsvSplitter::Progress& progress) {
  start_ += progress.bytes;
  line_ += progress.lines;
}

std::string_view CsvReader::peek_line() {
  if (unread().empty()) read_more();
  return unread().substr(0, unread().find_first_of("\r\n"));
}

void CsvReader::skip_line() {
  start_ += peek_line().size();
  if (!unread().empty()) advance({unread().starts_with("\r\n") ? 2U : 1U, 1});
}

Cells CsvReader::peek_record(const CsvSplitter::Shape& shape) {
  const CsvSplitter splitter(dialect_, shape);
  while (true) {
    Cells cells;
    peeked_ = splitter.split(unread(), blocks_.has_ended(), 1, line_, cells);
    if (cells.failure) throw Error(*cells.failure);
    if (cells.rows() > 0 || blocks_.has_ended()) return cells;
    read_more();
  }
}

Cells CsvReader::take_record(const CsvSplitter::Shape& shape) {
  Cells cells = peek_record(shape);
  advance(peeked_);
  return cells;
}

void CsvReader::jump_to(TextSource& text) {
  blocks_.jump_to(text);
  pending_.clear();
  start_ = 0;
  line_ = 1;
}

void CsvReader::read(const CsvSplitter::Shape& shape, const RowParser& parser,
                     const std::vector<size_t>& places,
                     const std::function<void(TextRows)>& deliver) {
  const CsvSplitter splitter(dialect_, shape);
  const size_t most_rows = std::max<size_t>(1, kMostCells / shape.width);
  const auto parse = [&](std::string_view text, bool last) {
    Cells cells;
    cells.texts.reserve(std::min(text.size() / 8, kMostCells));
    const auto progress = splitter.split(text, last && !expects_more_, most_rows, 0, cells);
    auto failure = cells.failure;
    return Parsed{parser.parse(std::move(cells), places, text.substr(0, progress.bytes), charset_),
                  progress, failure};
  };
  const auto accept = [&](Parsed& parsed) {
    for (int64_t& line : parsed.rows.lines) line += line_;
    if (!parsed.rows.batch.empty()) deliver(std::move(parsed.rows));
    if (parsed.failure) throw moved_down(*parsed.failure, line_);
    line_ += parsed.progress.lines;
  };
  size_t tried = 0;
  const auto parse_pending = [&](bool last) {
    for (size_t taken = 1; taken > 0 && !unread().empty(); start_ += taken) {
      Parsed parsed = parse(unread(), last);
      accept(parsed);
      taken = parsed.progress.bytes;
    }
    Bytes rest;
    rest.append(unread());
    pending_ = std::move(rest);
    start_ = 0;
    tried = pending_.size();
    if (tried > kLongestRecord) throw record_too_long(line_);
  };

  parse_pending(blocks_.has_ended());
  OrderedWork work;
  while (!blocks_.has_ended() && !blocks_.is_too_long()) {
    const auto block = std::make_shared<Bytes>(blocks_.next());
    work.add([&, block, last = blocks_.has_ended()]() -> OrderedWork::Completion {
      return [&, block, last, guess = std::make_shared<Parsed>(parse(block->view(), last))] {
        const bool guessed_right = pending_.empty();
        if (guessed_right) accept(*guess);
        pending_.append(block->view().substr(guessed_right ? guess->progress.bytes : 0));
        if (last || pending_.size() > std::min(2 * tried, kLongestRecord)) parse_pending(last);
      };
    });
  }
  work.finish();
  if (blocks_.is_too_long()) throw record_too_long(line_ + count_line_ends(unread()));
}

}  // namespace decant::files
