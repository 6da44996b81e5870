#include "copy/hbase/table_record.h"

#include "base/cancellation.h"
#include "base/hex.h"
#include "copy/files/shape_record.h"

namespace decant::copy {
namespace {

using db::hbase::Cell;
using db::hbase::Row;

constexpr const char* kFamily = "d";
constexpr const char* kVersion = "1";
constexpr const char* kPosition = "position ";
constexpr int64_t kLeaseMillis = 60'000;
constexpr std::chrono::seconds kRenewal{2};
constexpr std::chrono::milliseconds kRetry{200};
constexpr size_t kLargestPosition = 10'000'000;

/// The table of records, and the table's row key there.
std::pair<std::string, std::string> place_of(const db::hbase::Client& client,
                                             const std::string& table) {
  const std::vector<std::string> parts = split(client.full_name(table), ":");
  return {message("{}:{}", parts[0], kRecordTable), parts[1]};
}

Cell position_cell(const state::StoredPosition& read, const std::string& position) {
  return {kFamily, kPosition + read.key, message("{}\n{}", read.revision + 1, position)};
}

}  // namespace

bool HBaseLayout::fits(const Row& row) const {
  return !shape.primary_key.empty() && row.find(family, shape.primary_key.front()) != nullptr;
}

TableRecord::TableRecord(db::hbase::Client& client, const std::string& table) {
  std::tie(place_, row_.key) = place_of(client, table);
  if (client.families(place_)) row_ = client.get(place_, {row_.key}).at(0);
  if (const std::string version = text("version"); !version.empty() && version != kVersion) {
    throw Error("bad_record", "what {} notes of {} is not of version {}", place_, table, kVersion)
        .help("if a newer version of decant wrote it, use that one");
  }
}

std::string TableRecord::text(const std::string& qualifier) const {
  const Cell* cell = row_.find(kFamily, qualifier);
  return cell != nullptr ? cell->value : "";
}

std::optional<HBaseLayout> TableRecord::layout() const {
  if (text("shape").empty()) return std::nullopt;
  return HBaseLayout{text("family"), ShapeRecord::parse(text("shape"), place_).shape};
}

state::StoredPosition TableRecord::position(const std::string& key) const {
  const std::string stored = text(kPosition + key);
  if (stored.empty()) return {key};
  const size_t end = stored.find('\n');
  const std::optional<int64_t> revision = parse_integer(stored.substr(0, end));
  if (!revision) throw Error("bad_position", "cannot understand the position in {}", place_);
  return {key, *revision, stored.substr(end + 1)};
}

TableRecord::Unfinished TableRecord::unfinished() const {
  const std::string before = text("unfinished");
  if (before.empty()) return Unfinished::No;
  return before == "empty" ? Unfinished::IntoEmpty : Unfinished::IntoRows;
}

TableLease::TableLease(db::hbase::Client& client, const std::string& table, const Log& log,
                       const std::stop_token& stop)
    : client_(client), table_(table) {
  std::tie(place_, key_) = place_of(client, table);
  token_ = random_hex(12);
  client.make_family(place_, kFamily);
  for (bool has_told = false; !try_to_take(); has_told = true) {
    if (!has_told) log.basic("Waiting for another run that writes " + table);
    sleep_unless_stopped(kRetry, stop);
  }
  renewed_ = std::chrono::steady_clock::now();
}

TableLease::~TableLease() {
  try {
    client_.put_if(place_, {kFamily, "lease", token_}, {key_, {{kFamily, "lease", ""}}});
  } catch (...) {  // NOLINT(bugprone-empty-catch): it runs out by itself
  }
}

bool TableLease::try_to_take() {
  // The server stamps both cells, so this machine's clock does not matter.
  client_.put(place_, {{key_, {{kFamily, "clock", ""}}}});
  const Row row = client_.get(place_, {key_}).at(0);
  const Cell* clock = row.find(kFamily, "clock");
  const Cell* found = row.find(kFamily, "lease");
  const Cell lease = found != nullptr ? *found : Cell{kFamily, "lease"};
  const bool is_free = lease.value.empty() ||
                       (clock != nullptr && clock->timestamp - lease.timestamp > kLeaseMillis);
  return is_free && client_.put_if(place_, lease, {key_, {{kFamily, "lease", token_}}});
}

void TableLease::store(std::vector<Cell> cells) {
  cells.push_back({kFamily, "lease", token_});
  if (!client_.put_if(place_, cells.back(), {key_, cells})) {
    throw Error("lease_lost", "this run stalled, and another began to write {}", table_)
        .help("run `decant verify --repair`, since their rows may have crossed");
  }
  renewed_ = std::chrono::steady_clock::now();
}

void TableLease::renew() {
  if (std::chrono::steady_clock::now() - renewed_ > kRenewal) store({});
}

void TableLease::begin(const HBaseLayout& layout, TableRecord::Unfinished unfinished) {
  const bool was_empty = unfinished == TableRecord::Unfinished::IntoEmpty;
  store({{kFamily, "version", kVersion},
         {kFamily, "family", layout.family},
         {kFamily, "shape", ShapeRecord{layout.shape}.text()},
         {kFamily, "unfinished", was_empty ? "empty" : "rows"}});
}

void TableLease::finish(const std::optional<state::StoredPosition>& read,
                        const std::string& position) {
  std::vector<Cell> cells{{kFamily, "unfinished", ""}};
  if (read) cells.push_back(position_cell(*read, position));
  store(std::move(cells));
}

void TableLease::move_position(const state::StoredPosition& read, const std::string& position) {
  store({{kFamily, "version", kVersion}, position_cell(read, position)});
}

void TableLease::forget_positions() {
  const TableRecord record(client_, table_);
  std::vector<Cell> cells;
  for (const Cell& cell : record.row_.cells) {
    if (!cell.qualifier.starts_with(kPosition)) continue;
    const std::string key = cell.qualifier.substr(std::string_view(kPosition).size());
    cells.push_back(position_cell(record.position(key), ""));
  }
  store(std::move(cells));
}

void TableLease::check_size(const std::string& position) {
  if (position.size() <= kLargestPosition) return;
  throw Error("limit", "the position has {}, which is too much for a cell of HBase",
              counted(position.size(), "byte"))
      .help("choose a cursor whose values fewer rows share, or a shorter --lookback");
}

}  // namespace decant::copy
