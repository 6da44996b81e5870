// Input: a byte for the form, then a whole file, the Workbook stream of an xls file, or the parts
// of an xlsx or ods file, each after a line with its name. Changes to a whole file seldom get past
// its container, so the last two are packed here.

#include "../driver/target.h"
#include "files/sheets/compound_file.h"
#include "files/sheets/sheet_table.h"
#include "files/sheets/sheet_writer.h"
#include "files/zip_writer.h"

namespace decant::fuzz {
namespace {

using namespace files;

/// A few bytes may say that a row is there a million times.
constexpr int kMostRowsRead = 50;

class TextSink final : public ByteSink {
 public:
  explicit TextSink(std::string& bytes) : bytes_(bytes) {}
  void write(std::string_view bytes) override { bytes_ += bytes; }
  void close() override {}

 private:
  std::string& bytes_;
};

std::string packed(Input input) {
  const size_t form = input.take_choice(3);
  if (form == 0) return std::string(input.rest());
  std::string bytes;
  auto sink = std::make_unique<TextSink>(bytes);
  if (form == 1) {
    const CompoundFile file = CompoundFile::with_stream("Workbook");
    file.write(file.find("Workbook").value_or(0), std::string(input.rest()), *sink);
    return bytes;
  }
  ZipWriter archive(std::move(sink), 0);
  while (!input.rest().empty()) {
    archive.start(input.take_until("\n"), 0);
    archive.write(input.take_until(kNextFile));
  }
  archive.close();
  return bytes;
}

void read_cells(Workbook& workbook, size_t sheet) {
  int rows = 0;
  workbook.read(sheet, [&](SheetRow& row) {
    for (const Cell& cell : row.cells) cell.plain_text();
    return ++rows < kMostRowsRead;
  });
  read_sheet_table(workbook, sheet, {}, [](CellBlock& block) {
    block.raw();
    return block.rows.empty();
  });
}

/// The writers have readers of their own, for a workbook that is added to.
void append_row(const std::string& path) {
  const auto writer =
      open_sheet({.format = workbook_format_of(path), .source = path, .name = "Sheet1"});
  const NewCell cell{.kind = NewCell::Kind::Text,
                     .text = "new",
                     .style = writer->with_format(writer->plain_style(), "0.000")};
  writer->put_row({.row = writer->facts().rows}, {&cell, 1});
  std::string saved;
  TextSink sink(saved);
  writer->save(sink);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  accepts([&] {
    const std::string path = scratch_file("workbook", packed({data, size}));
    accepts([&] { append_row(path); });
    const auto workbook = open_workbook(path);
    for (size_t sheet = 0; sheet < workbook->sheets().size(); ++sheet)
      accepts([&] { read_cells(*workbook, sheet); });
  });
  return 0;
}

}  // namespace decant::fuzz
