#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "db/address.h"

namespace decant::net::thrift {
class Client;
class Item;
}  // namespace decant::net::thrift

namespace decant::db::hbase {

constexpr size_t kLongestKey = 32'767;

struct Cell {
  std::string family;
  std::string qualifier;
  std::string value;
  /// As it was read, in milliseconds. The server stamps what is written.
  int64_t timestamp = 0;
};

/// What is read has the newest version of each cell, ordered by family and qualifier.
struct Row {
  std::string key;
  std::vector<Cell> cells;

  /// In a row that was read. Null if it has no such cell.
  const Cell* find(std::string_view family, std::string_view qualifier) const;
};

struct Scan {
  /// The first key, and the one after the last. Either may be empty.
  std::string start;
  std::string stop;
  /// Their families and qualifiers. Without any, all cells are read.
  std::vector<Cell> columns;
  bool without_values = false;
};

/// A connection to HBase's Thrift2 gateway, for one thread at a time. A table is "name", in the
/// address's namespace, or "namespace:name". What the server refuses throws "hbase".
class Client {
 public:
  /// Connects at the first call.
  Client(Address address, std::stop_token stop);
  ~Client();

  const Address& address() const { return address_; }
  /// With its namespace.
  std::string full_name(const std::string& table) const;

  /// Those of the address's namespace, or all if it names none.
  std::vector<std::string> tables();
  /// Nothing if there is no such table. Throws for one that is disabled.
  std::optional<std::vector<std::string>> families(const std::string& table);
  /// Throws "unknown_table" instead.
  std::vector<std::string> required_families(const std::string& table);
  /// Makes the table too, if it is not there.
  void make_family(const std::string& table, const std::string& family);

  /// A row for each key; one that is not there has no cells.
  std::vector<Row> get(const std::string& table, const std::vector<std::string>& keys);
  /// Gives the rows in key order, a page at a time. The server keeps nothing between pages, so the
  /// receiver may take as long as it likes, and may use this client.
  void scan(const std::string& table, Scan scan,
            const std::function<void(const std::vector<Row>&)>& receive);
  std::optional<Row> first_row(const std::string& table);

  /// The keys must differ.
  void put(const std::string& table, const std::vector<Row>& rows, bool skip_log = false);
  /// Deletes every version of the cells, or the whole of a row that lists none.
  void erase(const std::string& table, const std::vector<Row>& rows, bool skip_log = false);
  /// Writes the row, at one instant, only if the cell has that value. A cell that is not there
  /// counts as empty.
  bool put_if(const std::string& table, const Cell& expected, const Row& row);

 private:
  net::thrift::Item call(std::string_view method, const net::thrift::Item& arguments);
  net::thrift::Item on_table(const std::string& table) const;
  net::thrift::Item table_name(const std::string& table) const;
  std::vector<Row> page(const std::string& table, const Scan& scan, size_t rows);

  Address address_;
  std::stop_token stop_;
  std::unique_ptr<net::thrift::Client> connection_;
  std::chrono::steady_clock::time_point last_used_;
  bool has_answered_ = false;
};

/// As HBase's shell shows bytes: with \x00 for each that is not printable. Text stays as it is.
std::string shown(std::string_view bytes);

}  // namespace decant::db::hbase
