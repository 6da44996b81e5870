#include "db/hbase/changes.h"

namespace decant::db::hbase {
namespace {

/// Well below the 2 MB that a gateway takes in one frame.
constexpr size_t kCallBytes = size_t{512} << 10;
constexpr size_t kMostCallRows = 2000;
/// What the protocol adds to a cell or a row.
constexpr size_t kOverhead = 32;

std::string_view take_part(std::string_view& packed) {
  uint32_t size = 0;
  std::memcpy(&size, packed.data(), sizeof size);
  const std::string_view part = packed.substr(sizeof size, size);
  packed.remove_prefix(sizeof size + size);
  return part;
}

/// What some changes come to. HBase promises no order within a call, so each cell is named once.
class NetChanges {
 public:
  void add(std::string_view key, const Change& change) {
    const auto [entry, is_new] = rows_.try_emplace(key);
    NetRow& row = entry->second;
    if (change.kind == Change::Kind::EraseRow) {
      row = {.is_erased = true};
    } else {
      row.cells[{change.family, change.qualifier}] = change;
    }
    if (is_new) bytes_ += kOverhead + key.size();
    bytes_ += kOverhead + change.family.size() + change.qualifier.size() + change.value.size();
  }

  bool is_full() const { return bytes_ >= kCallBytes || rows_.size() >= kMostCallRows; }

  void send(Client& client, const std::string& table, const SendSettings& settings) {
    if (rows_.empty()) return;
    std::vector<Row> erased_rows;
    std::vector<Row> written;
    std::vector<Row> erased_cells;
    for (const auto& [key, row] : rows_) {
      if (row.is_erased) erased_rows.push_back({std::string(key)});
      for (const auto& [name, change] : row.cells) {
        std::vector<Row>& rows = change.kind == Change::Kind::Put ? written : erased_cells;
        if (rows.empty() || rows.back().key != key) rows.push_back({std::string(key)});
        rows.back().cells.push_back(
            {std::string(change.family), std::string(change.qualifier), std::string(change.value)});
      }
    }
    if (settings.before_calls) settings.before_calls();
    client.erase(table, erased_rows, settings.skip_log);
    client.put(table, written, settings.skip_log);
    client.erase(table, erased_cells, settings.skip_log);
    *this = {};
  }

 private:
  struct NetRow {
    bool is_erased = false;
    std::map<std::pair<std::string_view, std::string_view>, Change> cells;
  };

  std::map<std::string_view, NetRow> rows_;
  size_t bytes_ = 0;
};

}  // namespace

void ChangeBuilder::add(const Change& change) {
  Bytes& packed = changes_.characters();
  packed.append(static_cast<char>(change.kind));
  for (const std::string_view part : {change.family, change.qualifier, change.value}) {
    packed.append_raw(static_cast<uint32_t>(part.size()));
    packed.append(part);
  }
}

void ChangeBuilder::end_row(std::string_view key) {
  keys_.append_text(key);
  changes_.end_text();
}

Batch ChangeBuilder::finish() {
  static const SchemaPtr kFields =
      share(Schema({Field{"key", Type::Binary}, Field{"changes", Type::Binary}}));
  const size_t rows = keys_.size();
  return {kFields, {keys_.finish(), changes_.finish()}, rows};
}

std::vector<Change> changes_at(const Batch& batch, size_t row) {
  std::vector<Change> changes;
  for (std::string_view packed = batch.stored()[1].text(row); !packed.empty();) {
    const auto kind = static_cast<Change::Kind>(packed.front());
    packed.remove_prefix(1);
    changes.push_back({kind, take_part(packed), take_part(packed), take_part(packed)});
  }
  return changes;
}

std::string fault_of_key(std::string_view key) {
  if (key.empty()) return "the row key is empty, which HBase does not allow";
  if (key.size() <= kLongestKey) return "";
  return message("the row key has {}, and HBase allows {}", counted(key.size(), "byte"),
                 with_commas(kLongestKey));
}

void send(Client& client, const std::string& table, const Batch& changes,
          const SendSettings& settings) {
  NetChanges net;
  for (size_t row = 0; row < changes.rows(); ++row) {
    for (const Change& change : changes_at(changes, row)) net.add(key_at(changes, row), change);
    if (net.is_full()) net.send(client, table, settings);
  }
  net.send(client, table, settings);
}

SortedChanges::SortedChanges(const SpillSettings& settings)
    : sorter_(settings), sorted_(settings.budget) {}

void SortedChanges::add(const Batch& changes) {
  // In the order of the row keys, but with none a prefix of another.
  ColumnBuilder keys(Type::Binary, changes.rows());
  for (size_t row = 0; row < changes.rows(); ++row) {
    for (const char byte : key_at(changes, row)) {
      keys.characters().append(byte);
      if (byte == 0) keys.characters().append('\1');
    }
    keys.append_text({"\0\0", 2});
  }
  if (!changes.empty()) sorter_.add(changes, keys.finish());
}

void SortedChanges::sort(const std::function<void(std::string_view key)>& on_repeat) {
  std::string written;
  sorter_.drain([&](const Batch& batch) {
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (key_at(batch, row) == written) on_repeat(written);
      const bool erases =
          batch.stored()[1].text(row).starts_with(static_cast<char>(Change::Kind::EraseRow));
      written = erases ? "" : key_at(batch, row);
    }
    sorted_.add(batch);
  });
}

}  // namespace decant::db::hbase
