#include "files/hdfs/hdfs_volume.h"

#include <random>

#include "files/hdfs/lease.h"
#include "files/hdfs/streams.h"
#include "files/paths.h"
#include "files/transfer.h"

namespace decant::files::hdfs {
namespace {

constexpr size_t kLargestWhole = size_t{256} << 20;
constexpr int kMostTruncationWaits = 10;
constexpr int kLeastLockPause = 100;
constexpr int kLongestLockPause = 500;

/// Shared by all spellings of all clusters, since a lock may guard files of another.
Leases& leases() {
  static Leases all;
  return all;
}

std::string inner(const std::string& url) { return Address(url).path; }

std::string draft_of(const std::string& ledger) { return ledger + ".draft"; }

[[noreturn]] void fail(const Blame& blame, std::string_view reason) {
  throw Client::failure(Error("io", "{}", reason), blame);
}

bool says_true(const Answer& answer) { return Json(answer.body).at("boolean").text() == "true"; }

/// Is written anew each time, and renamed into place. A file that is appended to cannot be read
/// for certain once its DataNode has died.
class RewrittenLedger : public Ledger {
 public:
  RewrittenLedger(const Volume& volume, std::string path)
      : volume_(volume), path_(std::move(path)) {}
  RewrittenLedger(const RewrittenLedger&) = delete;
  RewrittenLedger& operator=(const RewrittenLedger&) = delete;
  ~RewrittenLedger() override {
    if (has_draft_) quietly([&] { volume_.seal_ledger(path_); });
  }

  void add(std::string_view text) override { text_ += text; }
  void flush() override { store(false); }
  void sync() override { store(true); }

 private:
  void store(bool confirms_locks) {
    if (stored_ == text_.size()) return;
    const Blame blame = Blame::writing(path_);
    has_draft_ = true;
    const auto draft = volume_.start_file(draft_of(path_), "", blame);
    draft->write(text_);
    draft->close();
    // Whoever takes the lock after this deletes the draft before it reads the ledger.
    if (confirms_locks) leases().confirm_held();
    if (!volume_.move(draft_of(path_), path_, blame)) fail(blame, "another run has taken over");
    has_draft_ = false;
    stored_ = text_.size();
  }

  const Volume& volume_;
  std::string path_;
  std::string text_;
  size_t stored_ = 0;
  bool has_draft_ = false;
};

class HdfsVolume : public Volume {
 public:
  explicit HdfsVolume(Address address) : address_(std::move(address)) {}

  Client& client() const {
    const std::scoped_lock lock(mutex_);
    if (!client_) client_ = std::make_unique<Client>(address_, Settings::of_this_machine());
    return *client_;
  }

  std::optional<FileInfo> info(const std::string& path) const override {
    const auto status = client().status(inner(path), Blame::reading(path));
    if (!status) return std::nullopt;
    return info_of(real_path(path), *status);
  }

  std::vector<FileInfo> list(const std::string& folder) const override {
    const Blame blame = Blame::reading(folder);
    const auto listed = client().list(inner(folder), blame);
    if (!listed) fail(blame, "No such file or directory");
    const std::string real = real_path(folder);
    std::vector<FileInfo> found;
    for (const Status& status : *listed) {
      if (status.name.empty()) fail(blame, "Not a directory");
      if (is_staged_name(status.name)) continue;
      found.push_back(info_of(child_of(real, status.name), status));
    }
    return found;
  }

  std::unique_ptr<ByteSource> open(const std::string& path) const override {
    return open_range(path, 0, INT64_MAX);
  }

  bool is_writable(const std::string& path) const override {
    const Answer answer = ask_to_write(inner(path), Blame::reading(path));
    return !answer.is_denial() && !answer.is_missing();
  }

  std::string real_path(const std::string& path) const override {
    return address_.origin() + inner(path);
  }

  void make_folder(const std::string& path) const override {
    client().make_folders(inner(path), Blame::trying("create the folder", path));
  }

  bool remove(const std::string& path) const override {
    return says_true(change({"DELETE", "DELETE", inner(path)}, Blame::trying("delete", path)));
  }

  void remove_tree(const std::string& path) const override {
    const Blame blame = Blame::trying("delete", path);
    if (inner(path) == "/") fail(blame, "it is the root of the cluster");
    change({"DELETE", "DELETE", inner(path), {{"recursive", "true"}}}, blame);
  }

  bool rename(const std::string& from, const std::string& to) const override {
    const Blame blame = Blame::trying(message("move {} to", from), to);
    if (inner(from) == inner(to)) return true;
    const Answer answer = ask_to_rename(from, to, "OVERWRITE", blame);
    if (answer.reason.find("encryption zone") != std::string::npos) return false;
    if (!answer.is_success()) throw client().refusal(answer, blame);
    return true;
  }

  void set_modified(const std::string& path, int64_t millis) const override {
    change({"PUT", "SETTIMES", inner(path), {{"modificationtime", std::to_string(millis)}}},
           Blame::trying("set the time of", path));
  }

  bool exists(const std::string& path) const override {
    const Blame blame = Blame::reading(path);
    const Answer answer = client().ask({"GET", "GETFILESTATUS", inner(path)}, blame);
    if (answer.is_success() || answer.is_missing() || answer.is_denial()) {
      return answer.is_success();
    }
    throw client().refusal(answer, blame);
  }

  std::unique_ptr<ByteSource> open_range(const std::string& path, int64_t offset,
                                         int64_t length) const override {
    return download(client(), inner(path), offset, length, Blame::reading(path));
  }

  std::string read_whole(const std::string& path) const override {
    std::string text;
    read_blocks(*open(path), {}, [&](std::string_view block) {
      text += block;
      if (text.size() > kLargestWhole) throw Error("limit", "{} is larger than 256 MB", path);
    });
    return text;
  }

  std::unique_ptr<ByteSink> open_device(const std::string& path,
                                        const Blame& blame) const override {
    const auto old = client().status(inner(path), blame);
    if (old && old->is_folder) fail(blame, "Is a directory");
    // A rename would replace a read-only file without a word.
    if (old) require_writable(inner(path), blame);
    return nullptr;
  }

  std::unique_ptr<ByteSink> start_file(const std::string& path, const std::string& like,
                                       const Blame& blame) const override {
    leases().require_held();
    // The name is this run's own, so all that it can replace is an earlier try.
    Call call{"PUT", "CREATE", inner(path), {{"overwrite", "true"}, {"createparent", "false"}}};
    if (like.empty()) return upload(client(), client().with_rights(std::move(call), 0666), blame);
    // A DataNode would say so only once it had been sent the bytes.
    require_writable(parent_of(inner(path)), blame);
    const auto old = client().status(inner(like), blame);
    if (!old) return start_file(path, "", blame);
    call.parameters.emplace_back("permission", old->permission);
    const auto folder = client().status(parent_of(inner(path)), blame);
    if (!folder || folder->group == old->group) return upload(client(), std::move(call), blame);
    // A new file has its folder's group. Only a member may give it another.
    upload(client(), std::move(call), blame)->close();
    client().ask({"PUT", "SETOWNER", inner(path), {{"group", old->group}}}, blame);
    return extend_file(path, blame);
  }

  std::unique_ptr<ByteSink> extend_file(const std::string& path,
                                        const Blame& blame) const override {
    leases().require_held();
    return upload(client(), {"POST", "APPEND", inner(path)}, blame);
  }

  void absorb(const std::string& path, const std::vector<std::string>& parts,
              const std::function<void(int64_t)>& starting, const Blame& blame) const override {
    const auto old = client().status(inner(path), blame);
    starting(old ? old->size : 0);
    for (const std::string& part : parts) {
      const bool becomes_it = !old && &part == &parts.front();
      if (becomes_it && ask_to_rename(part, path, "NONE", blame).is_success()) continue;
      absorb_part(path, part, blame);
    }
  }

  void truncate(const std::string& path, int64_t size, const Blame& blame) const override {
    const Call call{"POST", "TRUNCATE", inner(path), {{"newlength", std::to_string(size)}}};
    // Within a block, the DataNodes do it in their own time.
    for (int waits = 1; !says_true(change(call, blame)); ++waits) {
      if (waits > kMostTruncationWaits || !Client::pause_after(waits)) {
        fail(blame, "the DataNodes have not cut it back yet");
      }
    }
  }

  bool move(const std::string& from, const std::string& to, const Blame& blame) const override {
    const Answer answer = ask_to_rename(from, to, "OVERWRITE", blame);
    if (!answer.is_success() && !answer.is_missing()) throw client().refusal(answer, blame);
    return answer.is_success();
  }

  void unlink(const std::string& path, const Blame& blame) const override {
    change({"DELETE", "DELETE", inner(path)}, blame);
  }

  bool add_folder(const std::string& path, const Blame& blame) const override {
    client().make_folders(inner(path), blame);
    return true;
  }

  void drop_folder(const std::string& path) const noexcept override {
    quietly([&] {
      if (const auto found = info(path); found && found->is_folder) remove(path);
    });
  }

  std::unique_ptr<Ledger> start_ledger(const std::string& path) const override {
    if (exists(path)) fail(Blame::writing(path), "File exists");
    return std::make_unique<RewrittenLedger>(*this, path);
  }

  void seal_ledger(const std::string& path) const override {
    if (exists(draft_of(path))) unlink(draft_of(path), Blame::writing(path));
  }

  std::unique_ptr<Lock::Claim> try_lock(const std::string& path, Lock::Kind kind) const override {
    return leases().try_take(client(), inner(path), kind, Blame::trying("lock", path));
  }

  /// Two that ask at once both step back, and must not come back together.
  std::chrono::milliseconds lock_pause() const override {
    std::random_device random;
    return std::chrono::milliseconds(
        std::uniform_int_distribution(kLeastLockPause, kLongestLockPause)(random));
  }

 private:
  static FileInfo info_of(std::string path, const Status& status) {
    return {std::move(path), status.is_folder, true, status.size, status.modified_millis};
  }

  Answer change(const Call& call, const Blame& blame) const {
    leases().require_held();
    return client().demand(call, blame);
  }

  Answer ask_to_write(const std::string& path, const Blame& blame) const {
    return client().ask({"GET", "CHECKACCESS", path, {{"fsaction", "-w-"}}}, blame);
  }

  void require_writable(const std::string& path, const Blame& blame) const {
    const Answer answer = ask_to_write(path, blame);
    if (answer.is_denial()) throw client().refusal(answer, blame);
  }

  /// Without an option, a failure would be a bare "false", and a folder at `to` would take it in.
  Answer ask_to_rename(const std::string& from, const std::string& to, const char* option,
                       const Blame& blame) const {
    const bool was_there = exists(from);
    leases().require_held();
    Answer answer = client().ask(
        {"PUT", "RENAME", inner(from), {{"destination", inner(to)}, {"renameoptions", option}}},
        blame);
    // An earlier try did it, and its answer was lost.
    if (answer.is_missing() && answer.was_repeated && was_there && exists(to) && !exists(from)) {
      return {.status = 200};
    }
    // HttpFS passes over the option.
    if (answer.is_success() && !answer.body.empty() && !says_true(answer)) {
      if (!was_there) return {.status = 404, .exception = "FileNotFoundException"};
      fail(blame, "the server cannot replace a file by renaming another");
    }
    return answer;
  }

  /// CONCAT hands the part's blocks to the file at one instant, and copies nothing.
  void absorb_part(const std::string& path, const std::string& part, const Blame& blame) const {
    const auto status = client().status(inner(part), blame);
    if (status && status->size == 0) return unlink(part, blame);
    leases().require_held();
    const Answer answer =
        client().ask({"POST", "CONCAT", inner(path), {{"sources", inner(part)}}}, blame);
    if (answer.is_success() || (status && answer.was_repeated && !exists(part))) return;
    // It is refused in an encryption zone, and for a file with smaller blocks.
    const auto sink = extend_file(path, blame);
    read_blocks(*open(part), {}, [&](std::string_view block) { sink->write(block); });
    sink->close();
    unlink(part, blame);
  }

  Address address_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Client> client_;
};

const HdfsVolume& cluster_at(std::string_view url) {
  static std::mutex mutex;
  // Never destroyed, since libcurl may have been shut down by then.
  static auto& volumes = *new std::map<std::string, HdfsVolume>();
  const Address address(url);
  const std::scoped_lock lock(mutex);
  return volumes.try_emplace(address.origin(), address).first->second;
}

}  // namespace

const Volume& volume_at(std::string_view url) { return cluster_at(url); }

bool leads_to_one_file(const std::string& one, const std::string& other) {
  if (inner(one) != inner(other)) return false;
  const auto first = cluster_at(one).client().status(inner(one), Blame::reading(one));
  const auto second = cluster_at(other).client().status(inner(other), Blame::reading(other));
  // Each cluster counts its ids from the same start, and a copy may have kept the time.
  return first && second && first->id == second->id &&
         first->modified_millis == second->modified_millis;
}

std::string home_folder(const std::string& url) {
  const Answer answer = cluster_at(url).client().demand(
      {"GET", "GETHOMEDIRECTORY", "/"}, Blame::trying("find the home folder on", url));
  return message("{}{}", Address(url).origin(), Json(answer.body).at("Path").text());
}

}  // namespace decant::files::hdfs
