#pragma once

#include "files/paths.h"
#include "files/transfer.h"
#include "files/walk.h"
#include "sdk/entry.h"

namespace decant {

/// One run of an entry that handles files: its paths, its faults, and the result that it leaves.
class FileWork {
 public:
  /// Work that `removes` files from where they are takes no variable without a value.
  FileWork(EntryContext& context, Result& result, bool removes = false);
  ~FileWork();

  std::string text(const Text& text) const;
  /// Throws when it is empty.
  std::string path(const Text& text) const;
  /// The path of a folder that is there afterwards.
  std::string folder(const Text& text, bool create) const;

  /// The first values of each result row, as text. What a row lacks is empty.
  std::vector<std::vector<std::string>> rows(size_t width) const;
  /// The same by name. An empty name gives empty texts.
  std::vector<std::vector<std::string>> rows(const std::vector<std::string>& fields) const;

  /// These two take effect when the work ends.
  void add_to_result(const std::string& path);
  void drop_from_result(const std::string& path);

  void move(const std::string& from, const std::string& to);
  void copy(const std::string& from, const std::string& to) const;
  void remove(const std::string& path) const;

  EntryContext& context() const { return context_; }

 private:
  EntryContext& context_;
  Result& result_;
  bool removes_;
  files::Mover mover_;
  std::vector<ResultFile> added_;
  std::set<std::string> dropped_;
};

/// What becomes of a source once it is zipped, unzipped or sent.
enum class Afterwards { Keep, Delete, Move };
inline constexpr Choice kAfterwardsChoices[] = {{Afterwards::Keep, "keep", "0"},
                                                {Afterwards::Delete, "delete", "1"},
                                                {Afterwards::Move, "move", "2"}};
void dispose_of(const std::string& path, Afterwards what, const std::string& folder,
                FileWork& work);

/// A line of an entry's list of files.
struct FilesAt {
  Text path;
  Text matching;
};
void declare_files_at(FilesAt& place, Options& options);
/// The files that such a line means, without following links to folders.
std::vector<files::Found> listed_files(const files::FileInfo& place, const std::string& matching,
                                       bool subfolders, const Scope& scope);
/// The list, or in its place the first two fields of each result row.
std::vector<FilesAt> listed_or_from_rows(const std::vector<FilesAt>& listed, bool from_rows,
                                         const FileWork& work);

/// Names the family, and has `check` look at each path and each pattern among the options.
void describe_file_entry(EntryType& entry, std::string_view family = "Files in jobs");

}  // namespace decant
