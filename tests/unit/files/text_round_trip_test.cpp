#include <gtest/gtest.h>

#include <random>

#include "files/text/csv_reader.h"
#include "files/text/record_cutter.h"
#include "files/text/text_writer.h"

namespace decant::files {
namespace {

using Table = std::vector<std::vector<Value>>;

const Conventions kPlain{.kettle = false, .empty_is_null = false};

/// Gives a few bytes at a time, as a pipe may.
class Trickle : public ByteSource {
 public:
  explicit Trickle(std::string bytes) : bytes_(std::move(bytes)) {}
  size_t read(char* into, size_t size) override {
    const size_t count = bytes_.copy(into, std::min<size_t>(size, 7), at_);
    at_ += count;
    return count;
  }

 private:
  std::string bytes_;
  size_t at_ = 0;
};

std::string random_text(std::mt19937& random, size_t most_pieces) {
  constexpr std::string_view kPieces[] = {
      ",", "\"", "\n", "\r", "\r\n", "|", "a", " ", "é", "😀", "a longer run of text"};
  std::string text;
  for (size_t i = random() % (most_pieces + 1); i > 0; --i) {
    text += kPieces[random() % std::size(kPieces)];
  }
  return text;
}

std::vector<TextField> strings(size_t count) {
  return std::vector<TextField>(count, TextField{.field = {"f"}});
}

struct Read {
  Table values;
  std::vector<int64_t> lines;
  std::string failure;

  void add(const TextRows& rows) {
    for (size_t row = 0; row < rows.batch.rows(); ++row) {
      auto& added = values.emplace_back();
      for (size_t i = 0; i < rows.batch.stored().size(); ++i) {
        added.push_back(rows.batch.value(row, i));
      }
    }
    lines.insert(lines.end(), rows.lines.begin(), rows.lines.end());
  }
  bool operator==(const Read&) const = default;
};

Read read_as_csv(const std::string& bytes, const Dialect& dialect, const Charset& charset,
                 const CsvSplitter::Shape& shape, size_t block_bytes) {
  TextSource text(std::make_unique<Trickle>(bytes), charset);
  const RowParser parser(strings(shape.width), dialect.rules, kPlain);
  Read read;
  try {
    CsvReader(text, dialect, 0, block_bytes)
        .read(shape, parser, places_in_order(shape.width),
              [&](const TextRows& rows) { read.add(rows); });
  } catch (const Error& error) {
    read.failure = error.diagnostic().render() + std::to_string(error.diagnostic().location.line);
  }
  return read;
}

Read read_by_lines(const std::string& bytes, const Dialect& dialect, const Charset& charset,
                   size_t width, size_t block_bytes) {
  TextSource text(std::make_unique<Trickle>(bytes), charset);
  LineReader lines(text, {.quoting = dialect, .skips_empty_lines = false}, block_bytes);
  RecordBlock block;
  for (TextRecord record; lines.next(record);) block.add(record);
  Read read;
  read.add(RowParser(strings(width), dialect.rules, kPlain)
               .parse(RecordCutter{dialect, width}.cut(block), places_in_order(width),
                      block.text.view(), charset.name()));
  return read;
}

TEST(TextFiles, WhatIsWrittenReadsBackAtAnyBlockSize) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const size_t width = 1 + random() % 4;
    const TextStyle style{
        .separator = std::array{",", "||", "é"}[random() % 3],
        .line_end = std::array{"\n", "\r\n", "\r"}[random() % 3],
        .charset = Charset(std::array{"UTF-8", "UTF-16LE", "GB18030"}[random() % 3]),
    };
    BatchBuilder rows(RowParser(strings(width), TextRules::Rfc4180, kPlain).schema());
    Read expected;
    for (size_t row = random() % 20; row > 0; --row) {
      auto& values = expected.values.emplace_back(width);
      for (Value& value : values) {
        if (random() % 5 != 0) value = Value::of_text(random_text(random, 4));
      }
      rows.append_row(values);
    }
    std::vector<PrintedField> fields;
    for (const Field& field : *rows.schema()) fields.push_back({fields.size(), field});
    const Batch batch = rows.finish();
    const std::string bytes(TextWriter(fields, style, kPlain).print(batch).bytes.view());
    int64_t line = 1;
    for (const auto& values : expected.values) {
      expected.lines.push_back(line++);
      for (const Value& value : values) line += count_line_ends(value.text());
    }

    const Dialect dialect{.separator = style.separator};
    for (const size_t block : {size_t{1}, size_t{2} + random() % 60, kBlockBytes}) {
      SCOPED_TRACE(message("seed {}, blocks of {}", seed, block));
      ASSERT_TRUE(read_as_csv(bytes, dialect, style.charset, {width}, block) == expected);
      ASSERT_TRUE(read_by_lines(bytes, dialect, style.charset, width, block) == expected);
    }
  }
}

TEST(TextFiles, AnyTextGivesTheSameRowsAndErrorsAtAnyBlockSize) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    std::mt19937 random(seed);
    const std::string bytes = random_text(random, 40);
    const Dialect dialect{seed % 2 == 0 ? TextRules::KettleCsv : TextRules::Rfc4180};
    CsvSplitter::Shape shape{1 + random() % 3};
    if (seed % 4 == 0) shape.only_end_after = shape.width - 1;
    const Read whole = read_as_csv(bytes, dialect, {}, shape, kBlockBytes);
    ASSERT_TRUE(read_as_csv(bytes, dialect, {}, shape, 1 + random() % 16) == whole) << seed;
  }
}

}  // namespace
}  // namespace decant::files
