#include <mutex>
#include <set>

#include "copy/hbase/endpoints.h"
#include "copy/hbase/hbase_writer.h"

namespace decant::copy {
namespace {

using Names = std::vector<std::string>;

class HBaseTarget final : public Target {
 public:
  HBaseTarget(const db::Address& address, const EndpointSettings& settings)
      : settings_(settings), client_(address, settings.stop) {}

  std::string display() const override { return client_.address().display(); }
  Names parents(const std::string& /*table*/, const Names& /*tables*/) override { return {}; }
  int most_writers() const override { return 1; }
  std::unique_ptr<Source> as_source() override {
    return hbase_source(client_.address(), settings_);
  }

  bool has_rows(const std::string& table) override {
    const std::scoped_lock lock(mutex_);
    return !begun_.contains(table) && client_.families(table) && client_.first_row(table);
  }

  state::StoredPosition position(const std::string& table, const std::string& key) override {
    const std::scoped_lock lock(mutex_);
    const TableRecord record(client_, table);
    state::StoredPosition position = record.position(key);
    begun_.erase(table);
    if (position.text.empty() && record.unfinished() == TableRecord::Unfinished::IntoEmpty)
      begun_.insert(table);
    return position;
  }

  void move_position(const std::string& table, const state::StoredPosition& read,
                     const std::string& text) override {
    const std::scoped_lock lock(mutex_);
    TableLease lease(client_, table, settings_.log, settings_.stop);
    check_unmoved(TableRecord(client_, table), read);
    lease.move_position(read, text);
  }

  Names changes(const Load& load) override {
    const std::scoped_lock lock(mutex_);
    return HBaseDesign(client_, load, TableRecord(client_, load.table)).changes;
  }

  std::unique_ptr<TableWriter> open(const Load& load, std::stop_token stop) override {
    return hbase_writer(client_.address(), load, settings_, std::move(stop));
  }

 private:
  EndpointSettings settings_;
  std::mutex mutex_;
  db::hbase::Client client_;
  /// Tables whose only rows are those of a first incremental load that did not end. They count as
  /// empty, since the next one writes the same rows over them.
  std::set<std::string> begun_;
};

}  // namespace

std::unique_ptr<Target> hbase_target(const db::Address& address, const EndpointSettings& settings) {
  return std::make_unique<HBaseTarget>(address, settings);
}

}  // namespace decant::copy
