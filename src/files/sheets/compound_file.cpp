#include "files/sheets/compound_file.h"

#include <algorithm>

#include "files/file_system.h"
#include "files/little_endian.h"
#include "files/sheets/readers.h"

namespace decant::files {
namespace {

constexpr uint32_t kIndexSector = 0xFFFFFFFC;
constexpr uint32_t kTableSector = 0xFFFFFFFD;
constexpr uint32_t kEndOfChain = 0xFFFFFFFE;
constexpr uint32_t kFree = 0xFFFFFFFF;

constexpr size_t kSectorBytes = 512;
constexpr size_t kSmallSectorBytes = 64;
constexpr size_t kShortestLongStream = 4096;
constexpr size_t kPerSector = kSectorBytes / 4;
/// The header lists this many of the table's sectors, and index sectors list the rest.
constexpr size_t kListedInHeader = 109;
constexpr size_t kLargestFile = size_t{2} << 30;

// Offsets in the header.
constexpr size_t kSectorShift = 30;
constexpr size_t kTableSectors = 44;
constexpr size_t kDirectoryStart = 48;
constexpr size_t kSmallTableStart = 60;
constexpr size_t kIndexStart = 68;
constexpr size_t kTableList = 76;

// Offsets in an entry of the directory.
constexpr size_t kEntryBytes = 128;
constexpr size_t kNameLength = 64;
constexpr size_t kEntryType = 66;
constexpr size_t kLeft = 68;
constexpr size_t kRight = 72;
constexpr size_t kChild = 76;
constexpr size_t kStart = 116;
constexpr size_t kSize = 120;
constexpr char kStream = 2;
constexpr char kRoot = 5;

constexpr size_t rounded_up(size_t size, size_t unit) { return (size + unit - 1) / unit; }

std::string followed(uint32_t first, std::string_view table, std::string_view sectors,
                     size_t size) {
  std::string bytes;
  for (uint32_t sector = first; sector < kIndexSector;
       sector = number_at<uint32_t>(table, size_t{sector} * 4)) {
    if (sector * size >= sectors.size()) throw damaged_workbook("it is cut short");
    if (bytes.size() > sectors.size()) throw damaged_workbook("its sectors form a loop");
    bytes += sectors.substr(sector * size, size);
  }
  return bytes;
}

std::string new_entry(std::string_view name, char type, uint32_t child) {
  std::string entry(kEntryBytes, '\0');
  for (size_t at = 0; at < name.size(); ++at) entry[2 * at] = name[at];
  set_number_at<uint16_t>(entry, kNameLength, name.empty() ? 0 : 2 * name.size() + 2);
  entry[kEntryType] = type;
  entry[kEntryType + 1] = name.empty() ? 0 : 1;
  set_number_at<uint64_t>(entry, kLeft, UINT64_MAX);
  set_number_at<uint32_t>(entry, kChild, child);
  set_number_at<uint32_t>(entry, kStart, name.empty() ? 0 : kEndOfChain);
  return entry;
}

std::string name_of(std::string_view entry) {
  std::string name;
  for (size_t at = 0; at < kNameLength && entry[at] != 0; at += 2) name += entry[at];
  return name;
}

/// Lays streams out one after another.
class SectorWriter {
 public:
  uint32_t add(std::string bytes) {
    if (bytes.empty()) return kEndOfChain;
    const size_t first = table_.size();
    const size_t count = rounded_up(bytes.size(), kSectorBytes);
    for (size_t next = 1; next <= count; ++next)
      table_.push_back(next < count ? first + next : kEndOfChain);
    streams_.push_back(std::move(bytes));
    return first;
  }

  void write(uint32_t directory, uint32_t small_table, size_t small_table_sectors, ByteSink& sink) {
    const size_t used = table_.size();
    size_t tables = 0;
    size_t indexes = 0;
    while (tables * kPerSector < used + tables + indexes) {
      if (++tables > kListedInHeader)
        indexes = rounded_up(tables - kListedInHeader, kPerSector - 1);
    }
    table_.insert(table_.end(), tables, kTableSector);
    table_.insert(table_.end(), indexes, kIndexSector);
    table_.resize(tables * kPerSector, kFree);

    size_t listed = 0;
    const auto list_tables = [&](Packer& into, size_t count) {
      for (; count > 0; --count, ++listed) into.add(4, listed < tables ? used + listed : kFree);
    };
    Packer header;
    header.add(CompoundFile::kSignature).add(8, 0).add(8, 0);
    // Version 3.62, the byte order, and the two sizes of sectors as powers of two.
    header.add(2, 62).add(2, 3).add(2, 0xFFFE).add(2, 9).add(2, 6).add(6, 0).add(4, 0);
    header.add(4, tables).add(4, directory).add(4, 0).add(4, kShortestLongStream);
    header.add(4, small_table).add(4, small_table_sectors);
    header.add(4, indexes > 0 ? used + tables : kEndOfChain).add(4, indexes);
    list_tables(header, kListedInHeader);
    sink.write(header.bytes());
    for (const std::string& stream : streams_) {
      sink.write(stream);
      sink.write(std::string((kSectorBytes - stream.size() % kSectorBytes) % kSectorBytes, '\0'));
    }
    sink.write({reinterpret_cast<const char*>(table_.data()), table_.size() * 4});
    for (size_t next = 1; next <= indexes; ++next) {
      Packer index;
      list_tables(index, kPerSector - 1);
      sink.write(index.add(4, next < indexes ? used + tables + next : kEndOfChain).bytes());
    }
  }

 private:
  std::vector<uint32_t> table_;
  std::vector<std::string> streams_;
};

}  // namespace

CompoundFile CompoundFile::with_stream(std::string_view name) {
  CompoundFile file;
  const std::string unused = new_entry("", 0, kFree);
  file.directory_ =
      new_entry("Root Entry", kRoot, 1) + new_entry(name, kStream, kFree) + unused + unused;
  return file;
}

CompoundFile CompoundFile::read(const std::string& path) {
  CompoundFile file;
  const auto source = file_system_of(path).open(path);
  for (Bytes piece; source->append_to(piece, size_t{1} << 20) > 0; piece.clear()) {
    file.bytes_ += piece.view();
    if (file.bytes_.size() > kLargestFile)
      throw Error("too_large", "an xls file holds at most 2 GB");
  }
  const std::string_view bytes = file.bytes_;
  const auto shift = number_at<uint16_t>(bytes, kSectorShift);
  if (shift != 9 && shift != 12) throw damaged_workbook("its sectors have an unknown size");
  const size_t size = file.sector_bytes_ = size_t{1} << shift;
  const size_t tables =
      std::min<size_t>(number_at<uint32_t>(bytes, kTableSectors), bytes.size() / size);
  const auto sector = [&](uint32_t number) {
    return bytes_at(bytes, (size_t{number} + 1) * size, size);
  };

  std::string list(bytes_at(bytes, kTableList, kListedInHeader * 4));
  for (auto next = number_at<uint32_t>(bytes, kIndexStart); list.size() < tables * 4;) {
    list += sector(next).substr(0, size - 4);
    next = number_at<uint32_t>(sector(next), size - 4);
  }
  for (size_t index = 0; index < tables; ++index)
    file.table_ += sector(number_at<uint32_t>(list, index * 4));
  file.directory_ = file.chain(number_at<uint32_t>(bytes, kDirectoryStart));
  file.small_table_ = file.chain(number_at<uint32_t>(bytes, kSmallTableStart));
  return file;
}

std::string_view CompoundFile::entry_at(size_t entry) const {
  return bytes_at(directory_, entry * kEntryBytes, kEntryBytes);
}

std::string CompoundFile::chain(uint32_t first) const {
  return followed(first, table_,
                  std::string_view(bytes_).substr(std::min(sector_bytes_, bytes_.size())),
                  sector_bytes_);
}

std::optional<size_t> CompoundFile::find(std::string_view name) const {
  std::vector<uint32_t> waiting = {number_at<uint32_t>(entry_at(0), kChild)};
  const size_t entries = directory_.size() / kEntryBytes;
  for (size_t seen = 0; seen < waiting.size() && seen <= 2 * entries; ++seen) {
    if (waiting[seen] >= entries) continue;
    const std::string_view entry = entry_at(waiting[seen]);
    if (equals_ignoring_case(name_of(entry), name)) return waiting[seen];
    waiting.push_back(number_at<uint32_t>(entry, kLeft));
    waiting.push_back(number_at<uint32_t>(entry, kRight));
  }
  return std::nullopt;
}

std::string CompoundFile::long_stream(size_t entry) const {
  const size_t size = number_at<uint32_t>(entry_at(entry), kSize);
  if (size == 0) return {};
  std::string bytes = chain(number_at<uint32_t>(entry_at(entry), kStart));
  bytes.resize(bytes_at(bytes, 0, size).size());
  return bytes;
}

std::string CompoundFile::stream(size_t entry) const {
  const size_t size = number_at<uint32_t>(entry_at(entry), kSize);
  if (size >= kShortestLongStream || size == 0) return long_stream(entry);
  // The short streams lie together in the root's.
  const std::string bytes = followed(number_at<uint32_t>(entry_at(entry), kStart), small_table_,
                                     long_stream(0), kSmallSectorBytes);
  return std::string(bytes_at(bytes, 0, size));
}

void CompoundFile::write(size_t entry, std::string bytes, ByteSink& sink) const {
  SectorWriter writer;
  std::string directory = directory_;
  const auto place = [&](size_t index, std::string stream) {
    set_number_at<uint64_t>(directory, index * kEntryBytes + kSize, stream.size());
    set_number_at<uint32_t>(directory, index * kEntryBytes + kStart, writer.add(std::move(stream)));
  };
  // With this padding, the short streams can stay exactly as they are.
  bytes.resize(std::max(bytes.size(), kShortestLongStream));
  place(entry, std::move(bytes));
  for (size_t index = 0; index < directory.size() / kEntryBytes; ++index) {
    const std::string_view other = entry_at(index);
    const bool is_long =
        other[kEntryType] == kStream && number_at<uint32_t>(other, kSize) >= kShortestLongStream;
    if (index != entry && (is_long || index == 0)) place(index, long_stream(index));
  }
  const uint32_t small_table = writer.add(small_table_);
  writer.write(writer.add(directory), small_table, rounded_up(small_table_.size(), kSectorBytes),
               sink);
}

}  // namespace decant::files
