#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace decant::files {

/// Takes the bytes of a file. Errors name the file that the user asked for.
class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual void write(std::string_view bytes) = 0;
  /// Must be called for the bytes to count. Destroying an unclosed sink abandons them.
  virtual void close() = 0;
};

/// The files that a run writes, kept aside until the run has succeeded. Any thread may use it.
class Staging {
 public:
  Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  /// Deletes whatever was not published, and the folders that were made for it.
  ~Staging();

  enum class Mode { Replace, Append };

  /// Opens a file that `publish` will put at the path, or add to its end. Opening a path again
  /// with Append goes on after what was staged for it. Two replacements of one path would lose
  /// the first one's rows, so the second throws. A device or a pipe is written at once.
  std::unique_ptr<ByteSink> open(const std::string& path, Mode mode, bool create_folder);
  /// Takes a whole file of that size, on the same volume, for one that replaces the path.
  void adopt(const std::string& path, const std::string& file, int64_t size);
  /// With those above it. They go again unless this is published.
  void make_folder(const std::string& path);
  /// Whether the path is there already, or will be once this is published.
  bool will_exist(const std::string& path) const;
  /// Whether this run has opened the path.
  bool has_opened(const std::string& path) const;
  /// A file that `publish` would replace or add to, and the files that hold those bytes.
  struct Pending {
    std::string path;
    bool replaces;
    std::vector<std::string> parts;
  };
  std::vector<Pending> pending() const;
  /// Has `publish` delete a file, after it has put the others in place.
  void remove(const std::string& path);

  /// From now on a crash publishes all or nothing, once `recover` has been called with this path.
  /// Hold a Lock against other users of the path, from before that call until this is destroyed.
  /// There is one journal: the same path may be named again, and another throws.
  void keep_journal(const std::string& path);
  /// With a journal, lets readers see all changes to the files of a folder at one instant, by
  /// exchanging it for a new one where the file system allows.
  void change_at_once(const std::string& folder);
  /// Finishes or undoes what a killed run's journal lists, and returns whether there was one. If
  /// folders are given, it refuses a journal that names a file outside them.
  static bool recover(const std::string& journal, const std::vector<std::string>& within = {});

  /// Puts the files that no sink has open in place already, so that the run can read them. What
  /// they replace is kept aside, and comes back if `publish` never comes.
  void reveal();

  /// Does all that can fail for lack of space or rights, and makes it durable. Appends happen
  /// here, and are undone if `publish` never comes.
  void prepare();
  /// After `prepare`, renames the files into place. Should one fail, the error lists those that
  /// were published; with a journal, `recover` does the rest.
  void publish();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Whether a name in a folder is that of a file kept aside, which is not data.
bool is_staged_name(std::string_view name);

}  // namespace decant::files
