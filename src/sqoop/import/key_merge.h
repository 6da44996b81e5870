#pragma once

#include "spill/sorter.h"
#include "sqoop/import/folder.h"

namespace decant::sqoop {

/// Keeps one row for each key, in bounded memory: a new row before an old one, and among either
/// kind the last that was added.
class KeyMerge {
 public:
  enum class Age { Old, New };

  KeyMerge(const PartFormat& format, size_t key, const Session& session);

  /// Throws for a NULL key.
  void add(const Batch& encoded, Age age);
  void add(const Folder& folder, Age age);
  /// Writes one file, in the order of the keys as text, and finishes it.
  /// Unless `new_keys_may_repeat`, two new rows with one key throw: neither is known to be the
  /// later.
  void write_to(FolderChange& change, bool new_keys_may_repeat);

 private:
  const PartFormat& format_;
  size_t key_;
  Session session_;
  Sorter sorter_;
  uint64_t added_ = 0;
};

/// What a later `merge` needs to know of text files, which do not describe themselves.
struct TextLayout {
  static constexpr std::string_view kRecord = "layout";

  TextFormat format;
  Words columns;

  /// Nothing if no import has left it.
  static std::optional<TextLayout> of(const Folder& folder);
  std::string to_text() const;
};

}  // namespace decant::sqoop
