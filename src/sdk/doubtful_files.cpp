#include "sdk/doubtful_files.h"

#include <map>
#include <mutex>

#include "files/paths.h"
#include "sdk/guarded_text.h"

namespace decant {
namespace {

std::mutex mutex;
std::map<std::string, std::shared_ptr<const Diagnostic>> reasons;  // by `key_of`

/// One spelling for a file, through whichever links its folder is reached.
std::string key_of(const std::string& path) {
  const std::string plain = files::normal_spelling(path);
  const std::string folder = files::file_system_of(plain).real_path(files::parent_of(plain));
  return files::child_of(folder, files::name_of(plain));
}

void refuse(const std::string& path, bool within) {
  std::unique_lock lock(mutex);
  if (reasons.empty() || path.empty()) return;
  lock.unlock();
  const std::string key = key_of(path);
  lock.lock();
  auto found = reasons.find(key);
  if (found == reasons.end() && within) {
    found = reasons.lower_bound(key + '/');
    if (found != reasons.end() && !found->first.starts_with(key + '/')) return;
  }
  if (found == reasons.end()) return;
  Diagnostic refusal = *found->second;
  refusal.message += message(": step \"{}\" found {} with it", refusal.step, found->first);
  refusal.step.clear();
  throw Error(std::move(refusal));
}

std::shared_ptr<const Diagnostic> reason_to_doubt(const std::vector<Text>& texts,
                                                  const Scope& scope) {
  try {
    for (const Text& text : texts) resolve_guarded(text, scope);
  } catch (Error& error) {
    return std::make_shared<Diagnostic>(error.step(scope.name()).diagnostic());
  }
  return nullptr;
}

}  // namespace

void doubt_if_found_by_blank(const std::vector<Text>& texts, std::span<const files::FileInfo> found,
                             const Scope& scope) {
  const std::shared_ptr<const Diagnostic> reason = reason_to_doubt(texts, scope);
  if (!reason) return;
  for (const files::FileInfo& file : found) {
    std::string key = key_of(file.path);
    const std::scoped_lock lock(mutex);
    reasons.emplace(std::move(key), reason);
  }
}

void refuse_doubtful(const std::string& path) { refuse(path, false); }
void refuse_doubtful_within(const std::string& path) { refuse(path, true); }

}  // namespace decant
