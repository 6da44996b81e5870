#include "db/hive/link.h"

#include "base/cancellation.h"
#include "db/session.h"
#include "db/settings.h"

namespace decant::db::hive {
namespace {

using net::thrift::Kind;
using net::thrift::Transport;

/// HIVE_CLI_SERVICE_PROTOCOL_V8, and V6, which brought results by columns.
constexpr int kProtocol = 7;
constexpr int kOldestProtocol = 5;

enum Status : int8_t { kSuccessWithInfo = 1, kInvalidHandle = 4 };
enum State : int8_t { kInitialized = 0, kRunning = 1, kFinished = 2, kPending = 7 };
enum ErrorCode : int16_t {
  kNoTable = 10001,
  kNoColumn = 10002,
  kNoColumnOrAlias = 10004,
  kNoDatabase = 10072
};

Error refusal(int64_t code, const std::string& words) {
  const std::string reason = words.substr(0, words.find("\n\tat "));
  const bool lacks_column = code == kNoColumn || code == kNoColumnOrAlias;
  const std::string_view kind = code == kNoTable || code == kNoDatabase ? "unknown_table"
                                : lacks_column                          ? "unknown_column"
                                                                        : "sql";
  return {kind, "{}", reason.empty() ? "the server ended the statement" : reason};
}

net::thrift::Server server_at(const Address& address) {
  net::thrift::Server server{.host = address.host,
                             .port = address.port,
                             .transport = Transport::SaslPlain,
                             .tls = option(address, "ssl") == "yes",
                             .login = {address.user, address.password},
                             .http_path = option(address, "httppath"),
                             .negotiate = !option(address, "principal").empty(),
                             .link = {.ca_file = option(address, "ssl-ca")}};
  if (option(address, "auth") == "nosasl") server.transport = Transport::Buffered;
  if (option(address, "transportmode") == "http") server.transport = Transport::Http;
  if (server.http_path.empty()) server.http_path = "cliservice";
  // Even a server that checks neither wants both.
  if (server.login.user.empty()) server.login.user = "anonymous";
  if (server.login.password.empty()) server.login.password = "x";
  return server;
}

Item session_settings(const Address& address) {
  // Else the columns of `SELECT *` are named "table.column".
  std::map<std::string, std::string> settings{
      {"set:hiveconf:hive.resultset.use.unique.column.names", "false"}};
  for (const auto& [name, value] : address.options) {
    if (name.starts_with("hiveconf:") || name.starts_with("hivevar:"))
      settings["set:" + name] = value;
  }
  if (!address.database.empty()) settings["use:database"] = address.database;
  const std::string proxy_user = option(address, "hive.server2.proxy.user");
  if (!proxy_user.empty()) settings["hive.server2.proxy.user"] = proxy_user;
  std::vector<Item> pairs;
  for (const auto& [name, value] : settings) {
    pairs.push_back(Item::bytes(name));
    pairs.push_back(Item::bytes(value));
  }
  return Item::map(Kind::Bytes, Kind::Bytes, std::move(pairs));
}

}  // namespace

Link::Link(const Address& address, std::stop_token stop)
    : server_(address.display()), stop_(std::move(stop)) {
  const net::thrift::Server server = server_at(address);
  try {
    client_ = std::make_unique<net::thrift::Client>(server, stop_);
    const Item opened = call("OpenSession", Item::record()
                                                .with(1, Item::i32(kProtocol))
                                                .with(2, Item::bytes(server.login.user))
                                                .with(4, session_settings(address)));
    if (opened[2].number() < kOldestProtocol) throw Error("old", "its Hive is older than 0.13");
    session_ = opened[3];
  } catch (const Error& error) {
    Error failure = cannot_connect(address, replace_all(error.what(), server_ + ": ", ""));
    failure.help(error.diagnostic().help);
    if (error.code() == "network" || error.code() == "connection") {
      failure.help("the address must fit the server: see auth=noSasl, transportMode=http and ssl");
    }
    throw Error(failure);
  }
}

Link::~Link() { call_quietly("CloseSession", session_); }

Item Link::call(std::string_view method, Item request) {
  Item reply;
  try {
    reply = client_->call(method, Item::record().with(1, std::move(request)));
  } catch (const Error& error) {
    throw Error("connection", "{}: {}", server_, error.what());
  }
  const Item& status = reply[0][1];
  if (!status.exists() || status[1].number() == kInvalidHandle) {
    throw Error("connection", "{}: the server has dropped the session", server_);
  }
  if (status[1].number() > kSuccessWithInfo) throw refusal(status[4].number(), status[5].text());
  return std::move(reply).take(0);
}

void Link::call_quietly(std::string_view method, const Item& handle) noexcept {
  try {
    call(method, Item::record().with(1, handle));
  } catch (...) {  // NOLINT(bugprone-empty-catch): the server tidies up after a lost client
  }
}

Operation::Operation(Link& link, std::string_view sql) : link_(link) {
  constexpr int16_t kRunsAsync = 4;
  handle_ = link.call("ExecuteStatement", link.request()
                                              .with(2, Item::bytes(std::string(sql)))
                                              .with(kRunsAsync, Item::boolean(true)))
                .take(2);
}

Operation::~Operation() { link_.call_quietly("CloseOperation", handle_); }

int64_t Operation::wait(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kPause(20);
  while (true) {
    // The server holds its answer back for a while if there is no news.
    const Item status = link_.call("GetOperationStatus", request());
    const int64_t state = status[2].number();
    if (state == kFinished) {
      has_rows_ = (status[9].exists() ? status[9] : handle_[3]).number() != 0;
      return std::max<int64_t>(status[11].number(), 0);
    }
    if (state != kInitialized && state != kRunning && state != kPending) {
      throw refusal(status[4].number(), status[5].text());
    }
    sleep_unless_stopped(kPause, stop);
  }
}

std::vector<Item> Operation::columns() {
  return link_.call("GetResultSetMetadata", request())[2][1].items();
}

Item Operation::fetch(size_t rows) {
  throw_if_stopped(link_.stop());
  return link_.call("FetchResults",
                    request().with(2, Item::i32(0)).with(3, Item::i64(static_cast<int64_t>(rows))));
}

}  // namespace decant::db::hive
