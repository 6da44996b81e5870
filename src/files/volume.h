#pragma once

#include <chrono>

#include "base/diagnostic.h"
#include "files/file_system.h"
#include "files/lock.h"

namespace decant::files {

struct Intent;

/// How an error begins, and the file that it is about.
struct Blame {
  std::string what;
  std::string file;

  static Blame reading(const std::string& file) { return {"cannot read " + file, file}; }
  static Blame writing(const std::string& file) { return {"cannot write " + file, file}; }
  /// "cannot VERB FILE".
  static Blame trying(std::string_view verb, const std::string& file) {
    return {message("cannot {} {}", verb, file), file};
  }
};

/// A small file that only grows, and that a later run reads after a crash.
class Ledger {
 public:
  virtual ~Ledger() = default;
  virtual void add(std::string_view text) = 0;
  /// What was added now outlasts the process.
  virtual void flush() = 0;
  /// And the machine.
  virtual void sync() = 0;
};

/// A file system that can be written: this machine's, or a cluster's. It has the few acts of which
/// Staging, Journal and Lock make their promises.
class Volume : public FileSystem {
 public:
  std::unique_ptr<ByteSink> create(const std::string& path, Staging::Mode mode) const final;

  /// False, too, when the user may not know.
  virtual bool exists(const std::string& path) const = 0;
  /// At most `length` bytes.
  virtual std::unique_ptr<ByteSource> open_range(const std::string& path, int64_t offset,
                                                 int64_t length) const = 0;
  /// Throws for a file of more than 256 MB.
  virtual std::string read_whole(const std::string& path) const = 0;
  /// As `list`, but a link is neither followed nor left out. Only paths and kinds are given.
  virtual std::vector<FileInfo> entries(const std::string& folder) const { return list(folder); }

  /// As `real_path`, and it follows a link to a file that is not there yet.
  virtual std::string written_path(const std::string& path) const { return real_path(path); }
  /// A sink on a device or a pipe, and null for a file that may be replaced or is not there.
  virtual std::unique_ptr<ByteSink> open_device(const std::string& path,
                                                const Blame& blame) const = 0;
  /// A new file, with the rights of `like` if that is there.
  virtual std::unique_ptr<ByteSink> start_file(const std::string& path, const std::string& like,
                                               const Blame& blame) const = 0;
  virtual std::unique_ptr<ByteSink> extend_file(const std::string& path,
                                                const Blame& blame) const = 0;
  /// Durably moves the bytes of some files of its folder to the end of a file, which is made if it
  /// is missing. Before it adds any, `starting` learns the file's size.
  virtual void absorb(const std::string& path, const std::vector<std::string>& parts,
                      const std::function<void(int64_t)>& starting, const Blame& blame) const = 0;
  virtual void truncate(const std::string& path, int64_t size, const Blame& blame) const = 0;

  /// Gives a file a second name, if it can.
  virtual bool link(const std::string& /*from*/, const std::string& /*to*/) const { return false; }
  /// At one instant, in place of any file at `to`. False when there is nothing at `from`.
  virtual bool move(const std::string& from, const std::string& to, const Blame& blame) const = 0;
  /// One that is not there is no error.
  virtual void unlink(const std::string& path, const Blame& blame) const = 0;

  /// Within a folder that is there. False when another was quicker.
  virtual bool add_folder(const std::string& path, const Blame& blame) const = 0;
  /// Deletes it if it is an empty folder and that can be done.
  virtual void drop_folder(const std::string& path) const noexcept = 0;
  /// Makes a folder's list of names durable.
  virtual void sync_folder(const std::string& /*path*/) const {}
  /// As in folder_exchange.h, where that can be done.
  virtual void exchange(const std::string& /*folder*/, const std::string& /*spare*/,
                        const std::vector<Intent>& /*intents*/) const {}

  /// The file must not be there.
  virtual std::unique_ptr<Ledger> start_ledger(const std::string& path) const = 0;
  /// Sees to it that nothing which a dead process had under way still changes a ledger.
  virtual void seal_ledger(const std::string& /*path*/) const {}

  /// Null when another holds it.
  virtual std::unique_ptr<Lock::Claim> try_lock(const std::string& path, Lock::Kind kind) const = 0;
  /// How long to wait before the next try.
  virtual std::chrono::milliseconds lock_pause() const = 0;
};

/// Touches nothing. Throws "unsupported_scheme" for a path that decant cannot write to.
const Volume& volume_of(const std::string& path);

/// Whether it is the address of a file on a cluster.
bool is_remote(std::string_view path);

/// As `read_text_file`, on any volume.
std::string read_text(const std::string& path, const std::string& charset);

/// Runs a part of cleaning up after a failure, which must not hide that failure.
void quietly(const std::function<void()>& work) noexcept;

}  // namespace decant::files
