#include "sqoop/import/key_merge.h"

#include "base/cancellation.h"
#include "copy/database/row_label.h"
#include "engine/run.h"
#include "files/volume.h"
#include "files/walk.h"

namespace decant::sqoop {
namespace {

constexpr uint64_t kNewBit = uint64_t{1} << 63;
constexpr std::string_view kHeading = "decant text layout 1";
constexpr size_t kLinesBeforeColumns = 8;

/// Sorts by the text, and then the highest rank first. No such key is a prefix of another.
void append_key(std::string_view text, uint64_t rank, Bytes& out) {
  for (const char byte : text) {
    out.append(byte);
    if (byte == 0) out.append('\1');
  }
  out.append_raw(uint16_t{0});
  for (int shift = 56; shift >= 0; shift -= 8) out.append(static_cast<char>(~rank >> shift));
}

}  // namespace

KeyMerge::KeyMerge(const PartFormat& format, size_t key, const Session& session)
    : format_(format),
      key_(key),
      session_(session),
      sorter_({session.runtime.memory, session.runtime.batch_rows, session.stop}) {}

void KeyMerge::add(const Batch& encoded, Age age) {
  throw_if_stopped(session_.stop);
  const Column values = encoded.column(key_);
  ColumnBuilder keys(Type::Binary, values.size());
  Bytes text;
  for (size_t row = 0; row < values.size(); ++row) {
    if (format_.is_null(values, row)) {
      throw Error("null_key", "the merge key {} is NULL in {} row", encoded.field(key_).name,
                  age == Age::New ? "a new" : "an old")
          .help("give --merge-key a column that tells every row apart");
    }
    text.clear();
    copy::print_value(values, row, text);
    append_key(text.view(), ++added_ | (age == Age::New ? kNewBit : 0), keys.characters());
    keys.end_text();
  }
  sorter_.add(encoded, keys.finish());
}

void KeyMerge::add(const Folder& folder, Age age) {
  for (const std::string& path : folder.data_files()) {
    if (const auto file = files::find_info(path); file && file->is_folder)
      throw Error("nested_folder", "{} is a folder, whose rows cannot be merged", path);
    try {
      format_.read(path, session_.runtime.batch_rows, [&](const Batch& rows) { add(rows, age); });
    } catch (Error& error) {
      error.at({path});
      throw;
    }
  }
}

void KeyMerge::write_to(FolderChange& change, bool new_keys_may_repeat) {
  std::string last_key;
  uint64_t repeated = 0;
  sorter_.drain_with_keys([&](const Batch& rows, const Column& keys) {
    Rows winners;
    for (size_t row = 0; row < rows.rows(); ++row) {
      const std::string_view key = keys.text(row);
      const size_t rank = key.size() - sizeof(uint64_t);
      if (last_key.size() != key.size() || !last_key.starts_with(key.substr(0, rank))) {
        winners.push_back(row);
      } else if (last_key[rank] == key[rank]) {
        const bool is_new = (key[rank] & 0x80) == 0;
        if (is_new && !new_keys_may_repeat) {
          throw Error("repeated_key", "two new rows have the merge key {}",
                      copy::key_label({rows.field(key_).name}, {rows.column(key_)}, row))
              .help("give --merge-key a column that tells every row apart, or use --append");
        }
        ++repeated;
      }
      last_key = key;
    }
    change.write(0, rows, winners);
  });
  change.finish_files(1);
  if (repeated == 0) return;
  session_.warn("tool.MergeTool",
                message("Dropped {} whose {} a later row of the same set has too",
                        counted(repeated, "row"), (*format_.fields())[key_].name));
}

std::optional<TextLayout> TextLayout::of(const Folder& folder) {
  const std::string path = folder.record(kRecord);
  if (!files::find_info(path)) return std::nullopt;
  Words lines = split(files::volume_of(path).read_whole(path), "\n");
  if (lines.size() <= kLinesBeforeColumns || lines[0] != kHeading)
    throw Error("bad_record", "cannot understand {}", path).at({path});
  for (std::string& line : lines) line = replace_all(replace_all(line, "%0A", "\n"), "%25", "%");
  const auto code = [&](size_t line) {
    return static_cast<char>(parse_integer(lines[line]).value_or(0));
  };
  return TextLayout{{code(1), code(2), code(3), code(4), code(5) != 0, lines[6], lines[7]},
                    {lines.begin() + kLinesBeforeColumns, lines.end()}};
}

std::string TextLayout::to_text() const {
  Words lines{std::string(kHeading)};
  for (const char code : {format.field, format.record, format.enclose, format.escape,
                          static_cast<char>(format.always_enclose)})
    lines.push_back(std::to_string(code));
  lines.push_back(format.null_string);
  lines.push_back(format.null_non_string);
  lines.insert(lines.end(), columns.begin(), columns.end());
  for (std::string& line : lines) line = replace_all(replace_all(line, "%", "%25"), "\n", "%0A");
  return join(lines, "\n");
}

}  // namespace decant::sqoop
