#pragma once

#include <memory>

#include "db/address.h"
#include "net/thrift_client.h"

namespace decant::db::hive {

using net::thrift::Item;

/// A session on a HiveServer2. Members go by their numbers in Hive's TCLIService.
class Link {
 public:
  Link(const Address& address, std::stop_token stop);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// A request whose first member is the session.
  Item request() const { return Item::record().with(1, session_); }
  /// Returns the response, or throws what its status says.
  Item call(std::string_view method, Item request);
  /// For what only tidies up.
  void call_quietly(std::string_view method, const Item& handle) noexcept;

  const std::stop_token& stop() const { return stop_; }

 private:
  std::string server_;
  std::stop_token stop_;
  std::unique_ptr<net::thrift::Client> client_;
  Item session_;
};

/// A statement or a listing on the server. Destroying it cancels it, or drops its unread rows.
class Operation {
 public:
  /// Takes over the handle of one that has been started.
  Operation(Link& link, Item handle) : link_(link), handle_(std::move(handle)) {}
  /// Starts a statement.
  Operation(Link& link, std::string_view sql);
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation();

  /// Returns the number of rows that it changed, where the server tells.
  int64_t wait(const std::stop_token& stop);

  // These come after `wait`.

  bool has_rows() const { return has_rows_; }
  /// A TColumnDesc for each column.
  std::vector<Item> columns();
  /// The response for up to that many more rows.
  Item fetch(size_t rows);

 private:
  Item request() const { return Item::record().with(1, handle_); }

  Link& link_;
  Item handle_;
  bool has_rows_ = false;
};

}  // namespace decant::db::hive
