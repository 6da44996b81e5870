#include "files/hdfs/streams.h"

#include <algorithm>
#include <array>
#include <utility>

#include "files/paths.h"

namespace decant::files::hdfs {
namespace {

constexpr int kMostTries = 4;
constexpr size_t kHeadBytes = size_t{1} << 20;
/// Smaller writes are gathered, since each becomes a chunk and a system call.
constexpr size_t kLeastSent = size_t{64} << 10;

/// The tries of one transfer, each at a DataNode that the NameNode chooses.
class Transfer {
 public:
  Transfer(Client& client, Blame blame) : client_(client), blame_(std::move(blame)) {}

  Client& client() const { return client_; }
  const Blame& blame() const { return blame_; }
  bool is_under_way() const { return exchange_.has_value(); }
  Exchange& exchange() {
    if (!exchange_) throw Error("io", "an earlier write failed");
    return *exchange_;
  }

  void start(Call call, net::Sender upload, net::Receiver download) {
    Request request = client_.redirected(call, blame_);
    if (failures_ > 0 && host_of(request) == host_) {
      call.parameters.emplace_back("excludedatanodes", host_);
      // It may be the only one.
      quietly([&] { request = client_.redirected(call, blame_); });
    }
    host_ = host_of(request);
    request.upload = std::move(upload);
    request.download = std::move(download);
    curl_ = client_.connection();
    exchange_.emplace(*curl_, std::move(request));
  }

  /// Awaits the answer, and throws unless it is a success.
  void finish() {
    const Answer answer = exchange().finish();
    if (answer.is_success()) return;
    if (answer.is_denial() || answer.is_missing()) throw client_.refusal(answer, blame_);
    // Much else that a DataNode refuses is its own trouble with the NameNode or its peers.
    throw Error("network", "{}", answer.reason);
  }

  /// Ends this try, and returns once the next may start.
  void recover(const Error& error, bool can_repeat) {
    curl_.reset();
    exchange_.reset();
    // One with a place is the NameNode's last word.
    if (!error.diagnostic().location.file.empty()) throw Error(error);
    ++failures_;
    if (can_repeat && error.code() == "network" && failures_ < kMostTries &&
        Client::pause_after(failures_)) {
      return;
    }
    throw Client::failure(error, blame_).help("see that the cluster is well, and run again");
  }

  void note_progress() { failures_ = 0; }

 private:
  static std::string host_of(const Request& request) {
    const std::string_view origin = origin_of(request.url);
    return host_in(origin.substr(origin.rfind('/') + 1));
  }

  Client& client_;
  Blame blame_;
  std::string host_;
  int failures_ = 0;
  std::optional<Exchange> exchange_;
  std::unique_ptr<net::Curl> curl_;
};

class Download : public ByteSource {
 public:
  Download(Client& client, std::string path, int64_t offset, int64_t length, Blame blame)
      : transfer_(client, std::move(blame)),
        path_(std::move(path)),
        file_(existing()),
        next_(offset),
        // The NameNode does not know how far a file has come that is still being written.
        end_(length == INT64_MAX ? length : std::min(offset + length, file_.size)) {}

  size_t read(char* into, size_t size) override {
    if (spare_used_ < spare_.size()) {
      const size_t count = spare_.copy(into, size, spare_used_);
      spare_used_ += count;
      return count;
    }
    spare_.clear();
    spare_used_ = 0;
    room_ = {into, size};
    while (size > 0 && room_.size() == size && next_ < end_) {
      try {
        if (!transfer_.is_under_way()) start();
        if (!transfer_.exchange().advance()) finish();
      } catch (const Error& error) {
        transfer_.recover(error, true);
        require_same_file();
      }
    }
    return size - room_.size();
  }

 private:
  Error fault(std::string_view code, std::string_view reason) const {
    return Client::failure(Error(code, "{}", reason), transfer_.blame());
  }

  Status existing() const {
    const auto file = transfer_.client().status(path_, transfer_.blame());
    if (!file) throw fault("io", "No such file or directory");
    if (file->is_folder) throw fault("io", "Is a directory");
    return *file;
  }

  void require_same_file() const {
    const Status now = existing();
    if (now.id == file_.id && now.modified_millis == file_.modified_millis) return;
    throw fault("file_changed", "it changed while it was read");
  }

  void start() {
    Call call{"GET", "OPEN", path_, {{"offset", std::to_string(next_)}}};
    if (end_ != INT64_MAX) call.parameters.emplace_back("length", std::to_string(end_ - next_));
    transfer_.start(std::move(call), nullptr, [this](std::string_view bytes) { take(bytes); });
  }

  void take(std::string_view bytes) {
    transfer_.note_progress();
    next_ += static_cast<int64_t>(bytes.size());
    const size_t count = bytes.copy(room_.data(), room_.size());
    room_ = room_.subspan(count);
    spare_ += bytes.substr(count);
  }

  void finish() {
    transfer_.finish();
    if (next_ < std::min(end_, file_.size)) throw Error("network", "the DataNode stopped early");
    end_ = next_;
  }

  Transfer transfer_;
  std::string path_;
  Status file_;
  /// The offsets of the next byte to arrive, and of the one after the last.
  int64_t next_;
  int64_t end_;
  /// What is left of the reader's buffer, and what did not fit into it.
  std::span<char> room_;
  std::string spare_;
  size_t spare_used_ = 0;
};

class Upload : public ByteSink {
 public:
  Upload(Client& client, Call call, Blame blame)
      : transfer_(client, std::move(blame)), call_(std::move(call)) {}

  void write(std::string_view bytes) override {
    const size_t least = has_started_ ? kLeastSent : kHeadBytes;
    if (gathered_.size() + bytes.size() < least) {
      gathered_ += bytes;
      return;
    }
    send(bytes);
  }

  void close() override {
    if (is_closed_) return;
    is_ending_ = true;
    send({});
    is_closed_ = true;
  }

 private:
  /// Sends what was gathered, and then these.
  void send(std::string_view bytes) {
    const bool is_first = !std::exchange(has_started_, true);
    while (true) {
      try {
        if (is_first) {
          transfer_.start(call_, [this](char* to, size_t size) { return give(to, size); }, nullptr);
        }
        pending_ = {gathered_, bytes};
        push();
        gathered_.clear();
        return;
      } catch (const Error& error) {
        // A second CREATE replaces the first one's bytes, but a second APPEND adds to them.
        transfer_.recover(error, is_first && (call_.operation == "CREATE" || !has_given_));
      }
    }
  }

  void push() {
    Exchange& exchange = transfer_.exchange();
    if (std::exchange(is_paused_, false)) exchange.resume();
    if (is_ending_) return transfer_.finish();
    while (!pending_[0].empty() || !pending_[1].empty()) {
      if (exchange.advance()) continue;
      transfer_.finish();
      throw Error("network", "the DataNode answered before it had all the bytes");
    }
  }

  size_t give(char* into, size_t size) {
    size_t total = 0;
    for (std::string_view& bytes : pending_) {
      const size_t count = bytes.copy(into + total, size - total);
      bytes.remove_prefix(count);
      total += count;
    }
    has_given_ = true;
    is_paused_ = total == 0 && !is_ending_;
    return is_paused_ ? CURL_READFUNC_PAUSE : total;
  }

  Transfer transfer_;
  Call call_;
  std::string gathered_;
  std::array<std::string_view, 2> pending_;
  bool has_started_ = false;
  bool has_given_ = false;
  bool is_paused_ = false;
  bool is_ending_ = false;
  bool is_closed_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> download(Client& client, const std::string& path, int64_t offset,
                                     int64_t length, Blame blame) {
  return std::make_unique<Download>(client, path, offset, length, std::move(blame));
}

std::unique_ptr<ByteSink> upload(Client& client, Call call, Blame blame) {
  return std::make_unique<Upload>(client, std::move(call), std::move(blame));
}

}  // namespace decant::files::hdfs
