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

fs::path draft_file(const std::string& path) {
  const std::optional<std::string> home = home_folder();
  if (!home) throw Error("no_home", "there is no folder for unsaved edits").help("set DECANT_HOME");
  return fs::path(*home) / "drafts" / revision_of(fs::absolute(path).string());
}

}  // namespace

// A draft's file is one line of JSON, and then the bytes of its base.
void keep_draft(const std::string& path, const Draft& draft) {
  const fs::path file = draft_file(path);
  // Both folders may hold passwords.
  for (const fs::path& folder : {file.parent_path().parent_path(), file.parent_path()}) {
    if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  }
  const Json line = Json::object({{"revision", draft.revision}, {"drawing", draft.drawing}});
  write_atomically(file, line.text() + "\n" + draft.base);
}

std::optional<Draft> find_draft(const std::string& path) {
  if (!has_draft(path)) return std::nullopt;
  const std::string bytes = read_whole_file(draft_file(path));
  const size_t line_end = bytes.find('\n');
  const Node line = parse_json(bytes.substr(0, line_end));
  return Draft{bytes.substr(line_end + 1), text_of(line, "revision"), member(line, "drawing")};
}

bool has_draft(const std::string& path) {
  try {
    return fs::exists(draft_file(path));
  } catch (const std::exception&) {
    return false;  // without a state folder none was kept, and files can still be edited
  }
}

void drop_draft(const std::string& path) {
  if (has_draft(path)) fs::remove(draft_file(path));
}

std::string revision_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return hex_of({reinterpret_cast<const char*>(digest.data()), digest.size() / 2});
}

}  // namespace decant::server
