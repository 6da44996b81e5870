#include "server/editing/drafts.h"

#include <openssl/sha.h>

#include <array>

#include "base/diagnostic.h"
#include "base/file_text.h"
#include "base/hex.h"
#include "base/home.h"
#include "server/editing/nodes.h"
#include "server/folder.h"
#include "server/json.h"

namespace decant::server {
namespace {

namespace fs = std::filesystem;

fs::path drafts_folder() {
  const std::optional<std::string> home = home_folder();
  if (!home) throw Error("no_home", "there is no folder for unsaved edits").help("set DECANT_HOME");
  return fs::path(*home) / "drafts";
}

/// What the names of a file's drafts start with.
std::string prefix_of(const std::string& path) { return revision_of(fs::absolute(path).string()); }

}  // namespace

// A draft's file is one line of JSON, and then the bytes of its base.
std::string keep_draft(const std::string& path, const Draft& draft) {
  // Both folders may hold passwords.
  for (const fs::path& folder : {drafts_folder().parent_path(), drafts_folder()}) {
    if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  }
  const Json line = Json::object({{"revision", draft.revision}, {"drawing", draft.drawing}});
  const std::string bytes = line.text() + "\n" + draft.base;
  std::string name = prefix_of(path) + "-" + revision_of(bytes);
  write_atomically(drafts_folder() / name, bytes);
  // The file system's own clock is too coarse to order two drafts.
  fs::last_write_time(drafts_folder() / name, fs::file_time_type::clock::now());
  return name;
}

std::string newest_draft(const std::string& path) {
  // Without a state folder none was kept, and files can still be edited.
  if (!home_folder()) return {};
  const std::string prefix = prefix_of(path);
  std::pair newest{fs::file_time_type::min(), std::string()};
  std::error_code missing;
  for (const fs::directory_entry& file : fs::directory_iterator(drafts_folder(), missing)) {
    const std::string name = file.path().filename();
    if (name.starts_with(prefix)) newest = std::max(newest, {file.last_write_time(missing), name});
  }
  return newest.second;
}

Draft read_draft(const std::string& name) {
  const std::string bytes = read_whole_file(drafts_folder() / name);
  const size_t line_end = bytes.find('\n');
  const Node line = parse_json(bytes.substr(0, line_end));
  return {bytes.substr(line_end + 1), text_of(line, "revision"), member(line, "drawing")};
}

void drop_draft(const std::string& name) {
  if (!name.empty()) fs::remove(drafts_folder() / name);
}

std::string revision_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return hex_of({reinterpret_cast<const char*>(digest.data()), digest.size() / 2});
}

}  // namespace decant::server
