#include "steps/files/output_files.h"

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "files/file_system.h"
#include "files/volume.h"
#include "steps/files/output_name.h"

namespace decant {
namespace {

using files::Compression;
using Mode = files::Staging::Mode;

constexpr size_t kMostOpenFiles = 128;

std::string name_suffix(const WriteTextOptions& text, const BindContext& context) {
  const OutputName name{.date = text.date_in_name,
                        .time = text.time_in_name,
                        .time_format = text.time_format_in_name,
                        .copy = text.copy_in_name};
  return name.stamp(context) + (text.partition_in_name ? "_null" : "");
}

bool has_unended_line(const files::FileInfo& file, std::string_view line_end) {
  const files::Volume& volume = files::volume_of(file.path);
  char last = 0;
  if (line_end.empty() || !file.is_readable || file.is_folder) return false;
  if (volume.open_range(file.path, file.size - 1, 1)->read(&last, 1) != 1) return false;
  return last != line_end.back() && last != '\n';
}

/// Of the copies that append to one new file, only the first may find it new. Opening a pipe waits
/// for its reader, who may be waiting for another step, so a pipe takes no turn.
std::unique_lock<std::mutex> turn_to_append(const std::string& path) {
  static std::mutex appending;
  std::error_code unknown;
  if (std::filesystem::is_other(path, unknown)) return {};
  return std::unique_lock(appending);
}

}  // namespace

OutputFiles::OutputFiles(const WriteTextOptions& text, std::string line_end,
                         const BindContext& context)
    : text_(text),
      conventions_(context.conventions()),
      line_end_(std::move(line_end)),
      mark_(charset_of(text.encoding, context).mark()),
      extension_(context.resolve(text.extension)),
      suffix_(name_suffix(text, context)) {
  if (!extension_.empty()) extension_.insert(0, ".");
}

OutputFiles::File OutputFiles::named(const std::string& base, std::optional<int64_t> part) const {
  if (keeps_names_) return {base, compression_of(text_.compression, base, conventions_)};
  // Kettle adds to the end of a name. Otherwise "out.csv.gz" becomes "out_0.csv.gz".
  std::string stem = conventions_.kettle ? base : base + extension_;
  const Compression compression = compression_of(text_.compression, stem, conventions_);
  std::string packed = compression == Compression::Gzip ? ".gz" : "";
  if (compression == Compression::Zip) packed = ".zip";
  std::string extension = extension_;
  if (!conventions_.kettle) {
    const bool says_so = !packed.empty() && files::compression_by_name(stem) == compression;
    packed = says_so ? take_extension(stem) : "";
    extension = take_extension(stem);
  }
  stem += suffix_;
  if (part) stem += message("_{:0{}}", *part, part_digits_);
  const bool omits_extension = conventions_.kettle && compression == Compression::Zip;
  return {stem + (omits_extension ? "" : extension) + packed, compression,
          stem.substr(stem.rfind('/') + 1) + extension};
}

OutputFiles::File& OutputFiles::file(const std::string& base, std::optional<int64_t> part,
                                     StepContext& context) {
  File wanted = named(base, part);
  File*& known = by_path_[wanted.path];
  if (known == nullptr) {
    known = &files_.emplace_back(std::move(wanted));
    begin(*known, context);
  }
  return *known;
}

void OutputFiles::begin(File& file, StepContext& context) {
  files::check_writable_scheme(file.path);
  if (text_.add_to_result) context.add_result_file(file.path);
  make_room();
  const auto turn = text_.append ? turn_to_append(file.path) : std::unique_lock<std::mutex>();
  const auto old = text_.append ? files::file_system_of(file.path).info(file.path) : std::nullopt;
  const bool is_staged = text_.append && context.staging().has_opened(file.path);
  const bool starts_empty = !is_staged && (!old || old->size == 0);
  if (file.compression == Compression::Zip && (old || is_staged)) {
    throw Error("io", "cannot append to the zip archive {}", file.path).help("use gzip");
  }
  // To Kettle, an empty file that it appends to has had its header.
  file.wants_header = text_.header && starts_empty && !(conventions_.kettle && old);
  open(file, text_.append ? Mode::Append : Mode::Replace, context);
  if (starts_empty) {
    file.sink->write(mark_);
  } else if (!conventions_.kettle && !is_staged && file.compression == Compression::None &&
             has_unended_line(*old, line_end_)) {
    file.sink->write(line_end_);
  }
}

void OutputFiles::make_room() {
  if (open_.size() >= kMostOpenFiles) close(*open_.front());
}

void OutputFiles::open(File& file, Mode mode, StepContext& context) {
  make_room();
  file.sink = files::compress_into(context.staging().open(file.path, mode, text_.create_folder),
                                   file.compression, file.entry);
  // An archive cannot be opened again.
  if (file.compression != Compression::Zip) open_.push_back(&file);
}

void OutputFiles::write(File& file, std::string_view bytes, StepContext& context) {
  if (!file.sink) open(file, Mode::Append, context);
  file.sink->write(bytes);
}

void OutputFiles::close(File& file) {
  std::erase(open_, &file);
  if (file.sink) std::exchange(file.sink, nullptr)->close();
}

}  // namespace decant
