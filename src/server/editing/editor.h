#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "server/editing/passwords.h"
#include "server/editing/source.h"
#include "server/json.h"

namespace decant::server {

/// Opens and saves the files of the folder. Any thread may use it.
///
/// An edit, as the page sends it, has the file's `path`, its `drawing`, the `base` that `open` gave
/// for that drawing, the `revision` that the file was last known to have, and the `tab` that `open`
/// gave. Each tab replaces only the draft that it was given or kept last, so none loses another's
/// edits.
class Editor {
 public:
  /// Gives an edit: the newest unsaved one, if there is one and the request is not for the `saved`
  /// file. `discard` names a tab whose edits are to go. It runs nothing and connects to nothing.
  Json open(const Node& request);
  /// Gives the new revision. Throws "changed_on_disk" unless the file has the edit's revision.
  /// With `as`, it makes that file instead.
  Json save(const Node& edit);
  void keep_unsaved(const Node& edit);
  /// What saving would write, in UTF-8.
  std::string edited_text(const Node& edit);
  /// A text from the page with the passwords that stand in it.
  Node revealed(const Node& edit, Node value);

 private:
  struct Base {
    Source source;
    Node drawing;
    Passwords passwords;
  };

  /// Returns its key.
  std::string remember(const std::string& path, std::string bytes);
  Base& base_of(const Node& edit);
  std::string patched(const Node& edit);
  void replace_draft(const std::string& tab, const std::string& name);

  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Base>> bases_;
  std::map<std::string, std::string> drafts_by_tab_;
  int64_t tabs_ = 0;
};

/// Makes a file with the request's `text`, or else an empty one of its `kind`.
void create_file(const Node& request);

}  // namespace decant::server
