#include "files/attempt_folder.h"

#include "files/paths.h"
#include "files/staged_target.h"
#include "files/volume.h"

namespace decant::files {

AttemptFolder::AttemptFolder(std::string path) : path_(std::move(path)) {
  const Volume& volume = volume_of(path_);
  if (volume.exists(path_)) volume.remove_tree(path_);
  volume.add_folder(path_, Blame::writing(path_));
}

AttemptFolder::~AttemptFolder() {
  // An attempt that lost may add a file while the folder is being emptied.
  constexpr int kTries = 3;
  for (int tries = 0; tries < kTries; ++tries) {
    quietly([this] {
      if (volume_of(path_).exists(path_)) volume_of(path_).remove_tree(path_);
    });
  }
}

std::string AttemptFolder::name_in(const std::string& folder) {
  return staged::name_aside(child_of(folder, "part"), nullptr);
}

std::string attempt_file(const std::string& folder, const std::string& extension) {
  if (!volume_of(folder).exists(folder)) {
    throw Error("not_shared", "an executor does not see the folder {}", parent_of(folder))
        .help("write to HDFS or a mount that all machines have, or give --local-files driver");
  }
  return AttemptFolder::name_in(folder) + extension;
}

}  // namespace decant::files
