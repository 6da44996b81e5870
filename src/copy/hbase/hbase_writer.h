#pragma once

#include "copy/hbase/table_record.h"

namespace decant::copy {

/// What a load finds, and what it will leave.
struct HBaseDesign {
  bool has_rows = false;
  HBaseLayout layout;
  /// In words.
  std::vector<std::string> changes;

  /// Changes nothing, and throws for a load that could lose rows.
  HBaseDesign(db::hbase::Client& client, const Load& load, const TableRecord& record);
};

/// Throws "concurrent_run" if the position has moved since it was read.
void check_unmoved(const TableRecord& record, const state::StoredPosition& read);

/// It holds all rows until `commit`, which checks them before it writes any. A failure after that
/// leaves some rows and the old position, and the same load then completes them.
std::unique_ptr<TableWriter> hbase_writer(const db::Address& address, const Load& load,
                                          const EndpointSettings& settings, std::stop_token stop);

}  // namespace decant::copy
