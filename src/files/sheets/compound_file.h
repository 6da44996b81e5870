#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/staging.h"

namespace decant::files {

/// The container of an xls file, as [MS-CFB] describes it, held in memory.
class CompoundFile {
 public:
  static constexpr std::string_view kSignature = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

  /// A new one, with an empty stream of this name.
  static CompoundFile with_stream(std::string_view name);
  static CompoundFile read(const std::string& path);

  /// The entry of that name in the top folder.
  std::optional<size_t> find(std::string_view name) const;
  std::string stream(size_t entry) const;
  /// Writes the file with other bytes for one stream, and all the others as they were.
  void write(size_t entry, std::string bytes, ByteSink& sink) const;

 private:
  std::string_view entry_at(size_t entry) const;
  std::string chain(uint32_t first) const;
  std::string long_stream(size_t entry) const;

  std::string bytes_;
  size_t sector_bytes_ = 0;
  /// For each sector, the number of the next. The same for the small sectors of short streams.
  std::string table_;
  std::string small_table_;
  std::string directory_;
};

}  // namespace decant::files
