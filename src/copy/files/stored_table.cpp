#include "copy/files/stored_table.h"

#include <zlib.h>

#include <algorithm>

#include "base/cancellation.h"
#include "base/hex.h"
#include "copy/files/column_types.h"
#include "copy/files/csv_file.h"
#include "copy/files/shape_record.h"
#include "files/file_system.h"
#include "files/volume.h"

namespace decant::copy {
namespace {

constexpr size_t kPartDigits = 8;

std::vector<files::FileInfo> list_data(const FilePlace& place) {
  const files::FileSystem& system = files::file_system_of(place.data());
  std::optional<files::FileInfo> info = system.info(place.data());
  if (!info) return {};
  info->path = place.data();
  if (place.is_file()) return {*info};
  if (!info->is_folder) throw Error("io", "{} is a file, not a table's folder", place.data());
  std::vector<files::FileInfo> found;
  for (files::FileInfo& entry : system.list(place.data())) {
    if (!is_data_name(entry.name())) continue;
    entry.path = message("{}/{}", place.data(), entry.name());
    if (entry.is_folder || format_by_name(entry.path) == FileFormat::Unset) {
      throw Error(
          "unknown_format", "{} lies among a table's files, and is {}", entry.path,
          entry.is_folder ? "a folder" : "not Parquet, CSV, JSON Lines or a workbook by its name")
          .help("move it, or start its name with _ if it is not data");
    }
    found.push_back(std::move(entry));
  }
  std::ranges::sort(found, {}, &files::FileInfo::path);
  return found;
}

std::string fingerprint_of(const files::FileInfo& file) {
  Bytes start;
  files::file_system_of(file.path).open(file.path)->append_to(start, kFingerprintBytes);
  return fingerprint(start.view(), file.size);
}

std::shared_ptr<const Layout> layout_of(const ShapeRecord& record) {
  Layout layout{record.shape};
  for (const files::StoredType type : stored_types(record.shape)) {
    layout.forms.push_back(written_form(type, record.csv));
  }
  return std::make_shared<const Layout>(std::move(layout));
}

}  // namespace

StoredTable::StoredTable(const FilePlace& place) {
  std::optional<ShapeRecord> record;
  std::shared_ptr<const Layout> layout;
  const std::vector<files::FileInfo> found = list_data(place);
  if (const std::string path = place.record("shape");
      !found.empty() && files::volume_of(path).exists(path)) {
    version_ = files::volume_of(path).read_whole(path);
    record = ShapeRecord::parse(version_, path);
    layout = layout_of(*record);
  }
  for (const files::FileInfo& info : found) {
    DataFile& file = files_.emplace_back(DataFile{info.path, format_by_name(info.path)});
    version_ += message("{} {} {}\n", info.path, info.size, info.modified_millis);
    if (file.format != format()) {
      throw Error("mixed_formats", "{} holds both {} and {} files", place.data(),
                  extension_of(format()), extension_of(file.format))
          .help("a table has one format, so move the others out");
    }
    if (file.format == FileFormat::Parquet) {
      file.is_own = part_number(info.path).has_value();
    } else if (record && (place.is_file() ? record->fingerprint == fingerprint_of(info)
                                          : part_number(info.path).has_value())) {
      file = {file.path, file.format, true, record->csv, layout};
    }
  }
}

bool StoredTable::has_rows() const {
  try {
    return std::ranges::any_of(files_, &DataFile::has_rows);
  } catch (const Error&) {
    return true;
  }
}

void StoredTable::infer(const CsvSettings& settings, const Log& log, const std::stop_token& stop) {
  Inference inference(settings, format());
  for (DataFile& file : files_) {
    if (file.is_own) continue;
    file.csv = settings;
    try {
      if (file.format == FileFormat::Csv) file.csv.separator = separator_of(file.path, settings);
    } catch (Error& error) {
      error.at({file.path});
      throw;
    }
    inference.start_file(file.path, file.csv.separator);
    file.read_raw(log, stop, [&](const files::RawRows& rows) { inference.add(rows); });
  }
  const auto layout = std::make_shared<const Layout>(inference.finish(log));
  for (DataFile& file : files_) {
    if (!file.is_own) file.layout = layout;
  }
  const auto own = std::ranges::find_if(files_, &DataFile::is_own);
  shape_ = own == files_.end() ? layout->shape : joined(own->layout->shape, layout->shape);
}

void StoredTable::examine(const CsvSettings& settings, const Log& log,
                          const std::stop_token& stop) {
  if (format() != FileFormat::Parquet) return infer(settings, log, stop);
  std::string last_text;
  std::shared_ptr<const Layout> layout;
  for (DataFile& file : files_) {
    throw_if_stopped(stop);
    const ShapeRecord record{parquet_shape(file.path)};
    if (std::string text = record.text(); text != last_text) {
      last_text = std::move(text);
      layout = std::make_shared<const Layout>(Layout{record.shape});
      try {
        shape_ = joined(shape_, record.shape);
      } catch (Error& error) {
        error.at({file.path});
        throw;
      }
    }
    file.layout = layout;
  }
}

CsvSettings StoredTable::dialect() const {
  if (format() != FileFormat::Csv) return {};
  const auto own = std::ranges::find_if(files_, &DataFile::is_own);
  if (own != files_.end()) return own->csv;
  CsvSettings settings = files_[0].csv;
  for (const files::TextForm& form : files_[0].layout->forms) {
    if (form.decimal == ',') settings.decimal = ",";
  }
  return settings;
}

std::string part_name(int64_t number, FileFormat format) {
  return message("part-{:08}-{}.{}", number, random_hex(4), extension_of(format));
}

std::optional<int64_t> part_number(std::string_view path) {
  const std::vector<std::string> words = split(stem_of(path), "-");
  if (words.size() != 3 || words[0] != "part" || words[1].size() != kPartDigits ||
      words[2].size() != kPartDigits) {
    return std::nullopt;
  }
  return parse_integer(words[1]);
}

std::string checksum(std::string_view bytes) {
  return message("{:08x}",
                 ::crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string fingerprint(std::string_view first_bytes, uint64_t size) {
  return message("{}-{}", size, checksum(first_bytes));
}

}  // namespace decant::copy
