// Input: a byte for each choice below, then a text file.

#include "../driver/target.h"
#include "files/memory_source.h"
#include "files/text/csv_reader.h"
#include "files/text/header.h"
#include "files/text/record_cutter.h"
#include "sqoop/text_records.h"

namespace decant::fuzz {
namespace {

using namespace files;

template <size_t Count>
std::string one_of(Input& input, const char* const (&texts)[Count]) {
  return texts[input.take_choice(Count)];
}

struct TextFile {
  explicit TextFile(Input input) {
    dialect.rules = static_cast<TextRules>(input.take_choice(4));
    dialect.separator = one_of(input, {",", ";", "\t", "||", "é", ","});
    dialect.quote = one_of(input, {"\"", "'", "", "\"\""});
    dialect.escape = one_of(input, {"", "\\", "\""});
    charset = Charset(one_of(input, {"UTF-8", "windows-1252", "UTF-16", "UTF-8", "Shift_JIS"}));
    width = 1 + input.take_choice(4);
    switches = input.take_choice(256);
    bytes = input.rest();
  }

  bool has(int bit) const { return (switches >> bit & 1) != 0; }
  TextSource open() const { return {std::make_unique<MemorySource>(bytes), charset}; }

  Dialect dialect;
  Charset charset;
  size_t width = 0;
  size_t switches = 0;
  std::string_view bytes;
};

void read_csv(const TextFile& file, size_t block_bytes, std::string& seen) {
  TextSource text = file.open();
  CsvReader reader(text, file.dialect, file.has(0) ? 1 : 0, block_bytes);
  CsvSplitter::Shape shape{.pairs_line_ends = file.has(1), .skips_empty_rows = file.has(2)};
  const Cells first = reader.take_record(shape);
  if (first.rows() == 0) return;
  const Header header(first, reader.dialect(), file.charset.name());
  shape.width = header.size();
  if (file.has(3)) shape.only_end_after = shape.width - 1;
  const bool kettle = file.dialect.rules != TextRules::Rfc4180;
  const RowParser parser(header.as_fields(), file.dialect.rules,
                         {.kettle = kettle, .empty_is_null = kettle});
  reader.read(shape, parser, places_in_order(shape.width), [&](const TextRows& rows) {
    for (size_t row = 0; row < rows.batch.rows(); ++row) {
      seen += std::to_string(rows.lines[row]);
      for (const Column& column : rows.batch.stored())
        seen.append(column.is_null(row) ? "|" : "|=").append(column.text(row));
    }
  });
}

void read_lines(const TextFile& file, size_t block_bytes, std::string& seen) {
  LineLayout layout{.ends = static_cast<LineEnds>(file.switches % 3),
                    .skips_empty_lines = file.has(0),
                    .header_lines = file.has(1) ? 1U : 0U,
                    .footer_lines = file.has(2) ? 1U : 0U,
                    .wraps = file.has(3) ? 1U : 0U};
  if (file.has(4) && !file.dialect.quote.empty()) layout.quoting = file.dialect;
  if (file.has(5)) layout.filters.push_back({.text = "é", .position = 1});
  RecordCutter cutter{.dialect = file.dialect, .width = file.width};
  if (file.has(6) && file.has(7)) {
    for (size_t field = 0; field < file.width; ++field) cutter.extents.push_back({2 * field, 3});
    if (file.has(0)) cutter.byte_charset = file.charset;
  }
  TextSource text = file.open();
  LineReader reader(text, layout, block_bytes);
  RecordBlock block;
  for (TextRecord record; reader.next(record);) block.add(record);
  const Cells cells = cutter.cut(block);
  require(cells.texts.size() == cells.rows() * file.width, "each row has a cell for each field");
  for (const std::string_view cell : cells.texts) seen.append("|").append(cell);
  for (const int64_t line : cells.lines) seen += std::to_string(line);
}

void read_sqoop_records(const TextFile& file) {
  const sqoop::TextFormat format{.field = file.dialect.separator.front(),
                                 .enclose = file.dialect.quote.c_str()[0],
                                 .escape = file.dialect.escape.c_str()[0],
                                 .always_enclose = file.has(0)};
  sqoop::TextRecordReader reader(scratch_file("part", file.bytes), format, file.width, 3,
                                 file.has(1));
  if (file.has(2)) reader.drop_surplus_fields();
  while (const auto records = reader.next()) {
    for (const Column& column : records->fields)
      require(column.size() == records->rows, "each record has a value for each field");
  }
}

void read_in_two_block_sizes(const TextFile& file,
                             void (*read)(const TextFile&, size_t, std::string&)) {
  const auto outcome = [&](size_t block_bytes) {
    std::string seen;
    return accepts([&] { read(file, block_bytes, seen); }) ? seen : "refused";
  };
  require(outcome(kBlockBytes) == outcome(5 + file.bytes.size() / 8),
          "the rows do not depend on the size of a block");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const TextFile file({data, size});
  const TextRules rules = file.dialect.rules;
  if (rules == TextRules::Rfc4180 || rules == TextRules::KettleCsv)
    read_in_two_block_sizes(file, read_csv);
  if (rules != TextRules::KettleCsv) read_in_two_block_sizes(file, read_lines);
  accepts([&] { read_sqoop_records(file); });
  return 0;
}

}  // namespace decant::fuzz
