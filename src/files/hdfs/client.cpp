#include "files/hdfs/client.h"

#include <algorithm>
#include <charconv>
#include <thread>

#include "base/duration.h"
#include "base/interruption.h"
#include "base/percent.h"
#include "files/hdfs/token.h"
#include "files/paths.h"

namespace decant::files::hdfs {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr milliseconds kFirstPause{250};
constexpr int kMostDoublings = 6;
constexpr milliseconds kPauseSlice{50};
constexpr std::chrono::seconds kOutageLasts{2};
/// Hadoop's defaults, but that it tries a lone NameNode only once.
constexpr std::string_view kUsualTimeout = "60s";
constexpr int kTriesWithStandby = 15;
constexpr int kTriesAlone = 5;

milliseconds timeout(const Settings& settings, std::string_view name) {
  const std::string text = settings.get(name).value_or(std::string(kUsualTimeout));
  const size_t unit = text.ends_with("ms") ? 2 : 0;
  if (const auto millis = parse_integer(text.substr(0, text.size() - unit))) {
    return milliseconds(*millis);
  }
  return std::chrono::seconds(parse_duration(text));
}

int most_tries(const Settings& settings, size_t nodes) {
  const auto given = settings.get("dfs.http.client.failover.max.attempts");
  const int64_t tries =
      parse_integer(given.value_or("")).value_or(nodes > 1 ? kTriesWithStandby : kTriesAlone);
  return static_cast<int>(std::clamp<int64_t>(tries, static_cast<int64_t>(nodes), INT32_MAX));
}

/// Whether another NameNode, or this one a little later, may answer otherwise.
bool is_passing(const Answer& answer) {
  for (const std::string_view name : {"StandbyException", "RetriableException", "SafeModeException",
                                      "ObserverRetryOnActiveException"}) {
    // A standby that is shown a token wraps its refusal in a SecurityException.
    if (answer.exception == name || answer.reason.find(name) != std::string::npos) return true;
  }
  return answer.status >= 502 && answer.status <= 504;
}

Status status_of(JsonValue file) {
  const auto text = [&](std::string_view key) { return std::string(Json::at(file, key).text()); };
  return {.name = text("pathSuffix"),
          .is_folder = text("type") == "DIRECTORY",
          .size = parse_integer(text("length")).value_or(0),
          .modified_millis = parse_integer(text("modificationTime")).value_or(0),
          .id = file.member("fileId") ? text("fileId") : "",
          .permission = text("permission"),
          .group = text("group")};
}

}  // namespace

Client::Client(const Address& address, Settings settings)
    : settings_(std::move(settings)),
      cluster_(locate(address, settings_)),
      link_{.connect_timeout = timeout(settings_, "dfs.webhdfs.socket.connect-timeout"),
            .idle_timeout = timeout(settings_, "dfs.webhdfs.socket.read-timeout")},
      most_tries_(most_tries(settings_, cluster_.name_nodes.size())) {}

std::unique_ptr<net::Curl> Client::connection() const {
  // A stop must not keep a run from deleting its hidden files and giving up its locks.
  return std::make_unique<net::Curl>(link_, std::stop_token());
}

Request Client::request_for(const Call& call, size_t node) {
  std::string url = message("{}/webhdfs/v1{}?op={}", cluster_.name_nodes[node],
                            percent_encoded(call.path, "-._~/"), call.operation);
  for (const auto& [name, value] : call.parameters) {
    url += message("&{}={}", name, percent_encoded(value));
  }
  const std::scoped_lock lock(mutex_);
  if (proof_ == Proof::Token) url += "&delegation=" + percent_encoded(token_);
  if (proof_ == Proof::UserName && !cluster_.user.empty()) {
    url += "&user.name=" + percent_encoded(cluster_.user);
  }
  return {call.method, url, proof_ == Proof::Kerberos};
}

/// Only a server that asks for more than a name gets a token or a ticket.
bool Client::try_stronger_proof(const Request& refused) {
  if (refused.negotiates) return false;
  const std::scoped_lock lock(mutex_);
  if (refused.url.find("&delegation=") != std::string::npos) {
    proof_ = Proof::Kerberos;
  } else if (proof_ == Proof::UserName) {
    token_ = delegation_token(cluster_);
    proof_ = token_.empty() ? Proof::Kerberos : Proof::Token;
  }
  return true;
}

Answer Client::ask_node(const Call& call, size_t node) {
  while (true) {
    std::unique_ptr<net::Curl> curl;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      curl = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!curl) curl = connection();
    const Request request = request_for(call, node);
    Answer answer = Exchange(*curl, request).finish();
    if (answer.status == 401 && try_stronger_proof(request)) continue;
    // libcurl itself sends a request again when a connection that it had kept breaks.
    long connections = 0;
    curl_easy_getinfo(curl->handle(), CURLINFO_NUM_CONNECTS, &connections);
    answer.was_repeated = connections > 0;
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(curl));
    return answer;
  }
}

Answer Client::ask(const Call& call, const Blame& blame) {
  const size_t nodes = cluster_.name_nodes.size();
  size_t node = 0;
  {
    const std::scoped_lock lock(mutex_);
    if (outage_ && (was_interrupted() || Clock::now() < outage_ends_)) {
      throw failure(*outage_, blame);
    }
    node = active_;
  }
  size_t silences = 0;
  for (int tries = 1;; ++tries, node = (node + 1) % nodes) {
    const Clock::time_point start = Clock::now();
    try {
      Answer answer = ask_node(call, node);
      if (is_passing(answer)) {
        throw Error("network", "{}: {}", cluster_.name_nodes[node], answer.reason);
      }
      answer.was_repeated = answer.was_repeated || tries > 1;
      const std::scoped_lock lock(mutex_);
      active_ = node;
      outage_.reset();
      return answer;
    } catch (const Error& error) {
      if (error.code() != "network") throw failure(error, blame);
      if (Clock::now() - start >= std::min(link_.connect_timeout, link_.idle_timeout)) ++silences;
      const bool ends_round = tries % nodes == 0;
      if (tries >= most_tries_ || silences >= 2 * nodes - 1 ||
          (ends_round && !pause_after(static_cast<int>(tries / nodes)))) {
        throw give_up(error, blame);
      }
    }
  }
}

Error Client::give_up(Error cause, const Blame& blame) {
  if (cluster_.port_is_assumed) {
    cause.help(
        "decant uses the NameNode's web port, and assumed Hadoop 3's: set HADOOP_CONF_DIR, or "
        "write webhdfs://HOST:PORT/PATH (Hadoop 2 has port 50070)");
  }
  cause.help("see that a NameNode is up and active, and run again");
  const std::scoped_lock lock(mutex_);
  outage_ = cause;
  outage_ends_ = Clock::now() + kOutageLasts;
  return failure(cause, blame);
}

Answer Client::demand(const Call& call, const Blame& blame) {
  Answer answer = ask(call, blame);
  if (!answer.is_success()) throw refusal(answer, blame);
  return answer;
}

Request Client::redirected(const Call& call, const Blame& blame) {
  const Answer answer = ask(call, blame);
  if (answer.location.empty()) {
    if (!answer.is_success()) throw refusal(answer, blame);
    throw failure(Error("network", "the server named no DataNode"), blame);
  }
  const std::vector<std::string>& nodes = cluster_.name_nodes;
  if (nodes.front().starts_with("https:") && !answer.location.starts_with("https:")) {
    throw failure(Error("certificate", "the NameNode named a DataNode without TLS"), blame);
  }
  // A DataNode's address holds a token. A gateway names itself, and wants the ticket again.
  const bool is_gateway = std::ranges::count(nodes, origin_of(answer.location)) > 0;
  const std::scoped_lock lock(mutex_);
  return {call.method, answer.location, is_gateway && proof_ == Proof::Kerberos};
}

std::optional<Status> Client::status(const std::string& path, const Blame& blame) {
  const Answer answer = ask({"GET", "GETFILESTATUS", path}, blame);
  // To all but the superuser, a path that leads through a file is denied.
  const bool is_below_file = answer.reason.find("is not a directory") != std::string::npos;
  if (answer.is_missing() || is_below_file) return std::nullopt;
  if (!answer.is_success()) throw refusal(answer, blame);
  return status_of(Json(answer.body).at("FileStatus"));
}

std::optional<std::vector<Status>> Client::list(const std::string& folder, const Blame& blame) {
  std::vector<Status> found;
  Call call{"GET", "LISTSTATUS_BATCH", folder};
  while (true) {
    Answer answer = ask(call, blame);
    // Before Hadoop 2.8, and through some gateways, a listing comes whole.
    const bool has_pages = answer.status != 400 || !found.empty();
    if (!has_pages) answer = ask({"GET", "LISTSTATUS", folder}, blame);
    if (answer.is_missing()) return std::nullopt;
    if (!answer.is_success()) throw refusal(answer, blame);
    const Json json(answer.body);
    const std::string page = has_pages ? "DirectoryListing/partialListing/" : "";
    const size_t before = found.size();
    for (const JsonValue file : json.at(page + "FileStatuses/FileStatus")) {
      found.push_back(status_of(file));
    }
    if (!has_pages || found.size() == before) return found;
    if (json.at("DirectoryListing/remainingEntries").text() == "0") return found;
    if (before > 0 && found[before - 1].name == found.back().name) {
      throw failure(Error("network", "the server gave one page of the listing twice"), blame);
    }
    call.parameters = {{"startafter", found.back().name}};
  }
}

void Client::make_folders(const std::string& path, const Blame& blame) {
  demand(with_rights({"PUT", "MKDIRS", path}, 0777), blame);
}

Call Client::with_rights(Call call, int rights) const {
  const auto text = settings_.get("fs.permissions.umask-mode");
  if (!text) return call;
  int mask = 0;
  const char* end = text->data() + text->size();
  if (std::from_chars(text->data(), end, mask, 8).ptr != end) {
    throw Error("bad_option", "fs.permissions.umask-mode is {}", quoted_value(*text))
        .help("write it as an octal number, such as 027");
  }
  call.parameters.emplace_back("permission", message("{:o}", rights & ~mask));
  call.parameters.emplace_back("unmaskedpermission", message("{:o}", rights));
  return call;
}

Error Client::refusal(const Answer& answer, const Blame& blame) const {
  Error error = failure(Error("io", "{}", answer.reason), blame);
  const std::scoped_lock lock(mutex_);
  if (answer.status == 401) {
    error.help("the cluster wants Kerberos: run kinit, or set HADOOP_TOKEN_FILE_LOCATION");
  } else if (answer.is_denial() && proof_ == Proof::UserName) {
    error.help("grant the right, or act as another user: hdfs://USER@HOST or HADOOP_USER_NAME");
  }
  return error;
}

Error Client::failure(const Error& cause, const Blame& blame) {
  return Error(cause.code(), "{}: {}", blame.what, cause.what())
      .at({blame.file})
      .help(cause.diagnostic().help);
}

bool Client::pause_after(int failures) {
  const auto end = Clock::now() + kFirstPause * (1 << std::min(failures - 1, kMostDoublings));
  while (!was_interrupted() && Clock::now() < end) std::this_thread::sleep_for(kPauseSlice);
  return !was_interrupted();
}

}  // namespace decant::files::hdfs
