#include "db/hbase/client.h"

#include <algorithm>
#include <thread>

#include "base/cancellation.h"
#include "db/settings.h"
#include "files/charset.h"
#include "net/thrift_client.h"

// The numbers of arguments and members are those of THBaseService in HBase's hbase.thrift.

namespace decant::db::hbase {
namespace {

using net::thrift::Item;
using net::thrift::Kind;
using net::thrift::Transport;

/// The gateway closes a connection that was silent for a minute.
constexpr std::chrono::seconds kLongestIdle{10};
constexpr size_t kFirstPageRows = 16;
constexpr size_t kMostPageRows = 4096;
constexpr size_t kPageBytes = size_t{2} << 20;
constexpr size_t kUsualCellLimit = size_t{10} << 20;
constexpr int32_t kSkipLog = 1;
constexpr int32_t kEveryVersion = 1;

net::thrift::Server server_at(const Address& address) {
  const std::string transport = option(address, "transport");
  return {.host = address.host,
          .port = address.port,
          .transport = transport == "framed" ? Transport::Framed
                       : transport == "http" ? Transport::Http
                                             : Transport::Buffered,
          .login = {address.user, address.password}};
}

Item column_of(const Cell& cell) {
  return Item::record().with(1, Item::bytes(cell.family)).with(2, Item::bytes(cell.qualifier));
}

template <typename Element, typename Function>
Item structs(const std::vector<Element>& elements, const Function& item_of) {
  std::vector<Item> items;
  items.reserve(elements.size());
  for (const Element& element : elements) items.push_back(item_of(element));
  return Item::list(Kind::Struct, std::move(items));
}

Item put_of(const Row& row) {
  const auto with_value = [](const Cell& cell) {
    return column_of(cell).with(3, Item::bytes(cell.value));
  };
  return Item::record().with(1, Item::bytes(row.key)).with(2, structs(row.cells, with_value));
}

std::vector<Row> rows_of(const Item& results) {
  std::vector<Row> rows;
  rows.reserve(results.items().size());
  for (const Item& result : results.items()) {
    Row& row = rows.emplace_back(Row{result[1].text()});
    row.cells.reserve(result[2].items().size());
    for (const Item& cell : result[2].items())
      row.cells.push_back({cell[1].text(), cell[2].text(), cell[3].text(), cell[4].number()});
  }
  return rows;
}

size_t bytes_of(const std::vector<Row>& rows) {
  size_t bytes = 0;
  for (const Row& row : rows) {
    bytes += row.key.size();
    for (const Cell& cell : row.cells)
      bytes += sizeof(Cell) + cell.qualifier.size() + cell.value.size();
  }
  return bytes;
}

/// Without Java's stack trace.
std::string reason_in(const Item& exception) {
  constexpr size_t kLongest = 400;
  const std::string& text = exception[1].text();
  return text.substr(0, std::min(text.find('\n'), kLongest));
}

}  // namespace

const Cell* Row::find(std::string_view family, std::string_view qualifier) const {
  using Name = std::pair<std::string_view, std::string_view>;
  const auto name_of = [](const Cell& cell) { return Name(cell.family, cell.qualifier); };
  const Name wanted(family, qualifier);
  const auto found = std::ranges::lower_bound(cells, wanted, {}, name_of);
  return found != cells.end() && name_of(*found) == wanted ? &*found : nullptr;
}

Client::Client(Address address, std::stop_token stop)
    : address_(std::move(address)), stop_(std::move(stop)) {}

Client::~Client() = default;

Item Client::call(std::string_view method, const Item& arguments) {
  Item reply;
  try {
    if (!connection_ || connection_->is_broken() ||
        std::chrono::steady_clock::now() - last_used_ > kLongestIdle) {
      connection_ = std::make_unique<net::thrift::Client>(server_at(address_), stop_);
    }
    reply = connection_->call(method, arguments);
  } catch (Error& error) {
    if (has_answered_) throw;
    error.note(message("decant needs HBase's Thrift2 gateway at {}", address_.display()))
        .help(
            "start one with `hbase thrift2 start`, or say where it is by a connection named hbase "
            "or the variable DECANT_HBASE: hbase://HOST:PORT, with ?transport=framed if it is so");
    throw;
  }
  has_answered_ = true;
  last_used_ = std::chrono::steady_clock::now();
  for (const Item& member : reply.items()) {
    if (member.id() != 0)
      throw Error("hbase", "{} refused {}: {}", address_.display(), method, reason_in(member));
  }
  return reply;
}

std::string Client::full_name(const std::string& table) const {
  const auto is_allowed = [](unsigned char byte) {
    return byte >= 0x80 || std::isalnum(byte) != 0 || byte == '_' || byte == '-' || byte == '.';
  };
  const size_t colon = table.find(':');
  const std::string name = table.substr(colon + 1);
  if (name.find_first_not_of("-.") != 0 || !std::ranges::all_of(name, is_allowed)) {
    throw Error("bad_name", "HBase cannot have a table named {}", quoted_value(table))
        .help("a name has letters, digits, _, - and .");
  }
  if (colon != std::string::npos) return table;
  return (address_.database.empty() ? "default" : address_.database) + ":" + name;
}

Item Client::on_table(const std::string& table) const {
  return Item::record().with(1, Item::bytes(full_name(table)));
}

Item Client::table_name(const std::string& table) const {
  const std::vector<std::string> parts = split(full_name(table), ":");
  return Item::record().with(1, Item::bytes(parts[0])).with(2, Item::bytes(parts[1]));
}

std::vector<std::string> Client::tables() {
  const Item reply = call("getTableNamesByPattern",
                          Item::record().with(1, Item::bytes(".*")).with(2, Item::boolean(false)));
  std::vector<std::string> names;
  for (const Item& table : reply[0].items()) {
    const std::string& name = table[2].text();
    const std::string full = table[1].text() + ":" + name;
    if (full == full_name(name)) {
      names.push_back(name);
    } else if (address_.database.empty()) {
      names.push_back(full);
    }
  }
  return names;
}

std::optional<std::vector<std::string>> Client::families(const std::string& table) {
  const Item arguments = Item::record().with(1, table_name(table));
  if (call("tableExists", arguments)[0].number() == 0) return std::nullopt;
  if (call("isTableDisabled", arguments)[0].number() != 0) {
    throw Error("hbase", "the HBase table {} is disabled", table)
        .help(message("in HBase's shell: enable '{}'", full_name(table)));
  }
  const Item reply = call("getTableDescriptor", arguments);
  std::vector<std::string> names;
  for (const Item& family : reply[0][2].items()) names.push_back(family[1].text());
  return names;
}

std::vector<std::string> Client::required_families(const std::string& table) {
  if (auto found = families(table)) return std::move(*found);
  throw Error("unknown_table", "{} has no table {}", address_.display(), table)
      .help(did_you_mean(table, tables()));
}

void Client::make_family(const std::string& table, const std::string& family) {
  const auto has_it = [&](const std::optional<std::vector<std::string>>& names) {
    return names && std::ranges::count(*names, family) > 0;
  };
  const auto before = families(table);
  if (has_it(before)) return;
  const Item named = Item::record().with(1, table_name(table));
  const Item descriptor = Item::record().with(1, Item::bytes(family));
  try {
    if (before) {
      call("addColumnFamily", Item(named).with(2, descriptor));
    } else {
      call("createTable",
           Item::record().with(1, Item(named).with(2, Item::list(Kind::Struct, {descriptor}))));
    }
  } catch (const Error& error) {
    // Another run may have made it at the same time.
    if (error.code() != "hbase" || !has_it(families(table))) throw;
  }
}

std::vector<Row> Client::get(const std::string& table, const std::vector<std::string>& keys) {
  const auto get_of = [](const std::string& key) {
    return Item::record().with(1, Item::bytes(key));
  };
  return rows_of(call("getMultiple", on_table(table).with(2, structs(keys, get_of)))[0]);
}

std::vector<Row> Client::page(const std::string& table, const Scan& scan, size_t rows) {
  const Item count = Item::i32(static_cast<int32_t>(rows));
  Item request = Item::record();
  if (!scan.start.empty()) request.add(1, Item::bytes(scan.start));
  if (!scan.stop.empty()) request.add(2, Item::bytes(scan.stop));
  if (!scan.columns.empty()) request.add(3, structs(scan.columns, column_of));
  request.add(4, count).add(5, Item::i32(1));
  if (scan.without_values) request.add(7, Item::bytes("KeyOnlyFilter()"));
  request.add(12, Item::boolean(false)).add(15, count);
  return rows_of(
      call("getScannerResults", on_table(table).with(2, std::move(request)).with(3, count))[0]);
}

void Client::scan(const std::string& table, Scan scan,
                  const std::function<void(const std::vector<Row>&)>& receive) {
  size_t wanted = kFirstPageRows;
  while (scan.stop.empty() || scan.start < scan.stop) {
    throw_if_stopped(stop_);
    const std::vector<Row> rows = page(table, scan, wanted);
    if (rows.empty()) return;
    receive(rows);
    scan.start = rows.back().key + '\0';
    const size_t fitting = kPageBytes * rows.size() / bytes_of(rows);
    wanted = std::clamp<size_t>(fitting, 1, std::min(wanted * 4, kMostPageRows));
  }
}

std::optional<Row> Client::first_row(const std::string& table) {
  std::vector<Row> rows = page(table, {.without_values = true}, 1);
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

void Client::put(const std::string& table, const std::vector<Row>& rows, bool skip_log) {
  if (rows.empty()) return;
  const auto logged_put_of = [&](const Row& row) {
    return skip_log ? put_of(row).with(6, Item::i32(kSkipLog)) : put_of(row);
  };
  try {
    call("putMultiple", on_table(table).with(2, structs(rows, logged_put_of)));
  } catch (Error& error) {
    // The gateway gives no reason for this.
    if (bytes_of(rows) > kUsualCellLimit)
      error.help("a cell may be larger than hbase.client.keyvalue.maxsize, usually 10 MB");
    throw;
  }
}

void Client::erase(const std::string& table, const std::vector<Row>& rows, bool skip_log) {
  if (rows.empty()) return;
  const auto delete_of = [&](const Row& row) {
    Item item = Item::record().with(1, Item::bytes(row.key));
    if (!row.cells.empty()) item.add(2, structs(row.cells, column_of));
    item.add(4, Item::i32(kEveryVersion));
    if (skip_log) item.add(7, Item::i32(kSkipLog));
    return item;
  };
  const Item reply = call("deleteMultiple", on_table(table).with(2, structs(rows, delete_of)));
  if (const size_t left = reply[0].items().size(); left > 0)
    throw Error("hbase", "{} did not delete {}", address_.display(), counted(left, "row"));
  // A delete also hides what is put later within the same millisecond.
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

bool Client::put_if(const std::string& table, const Cell& expected, const Row& row) {
  Item arguments = on_table(table)
                       .with(2, Item::bytes(row.key))
                       .with(3, Item::bytes(expected.family))
                       .with(4, Item::bytes(expected.qualifier));
  if (!expected.value.empty()) arguments.add(5, Item::bytes(expected.value));
  return call("checkAndPut", arguments.add(6, put_of(row)))[0].number() != 0;
}

std::string shown(std::string_view bytes) {
  const bool is_text = files::is_utf8(bytes);
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte < ' ' || (byte > '~' && !is_text)) {
      text += message("\\x{:02X}", byte);
    } else {
      text += static_cast<char>(byte);
    }
  }
  return text;
}

}  // namespace decant::db::hbase
