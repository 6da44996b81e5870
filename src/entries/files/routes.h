#pragma once

#include "entries/files/file_work.h"
#include "entries/files/tally.h"

namespace decant {

/// What `copy_files` and `move_files` share: which files go where.
struct Routes {
  struct Route {
    Text from;
    Text to;
    Text matching;
    std::string from_cluster;
    std::string to_cluster;
  };

  std::vector<Route> listed;
  bool from_rows = false;
  bool to_file = false;
  bool subfolders = false;
  bool empty_folders = false;
  bool create_folder = true;
  bool add_to_result = false;
  bool flatten = false;
};

/// All but `flatten`.
void declare_routes(Routes& routes, std::string_view empty_folders_tag, Options& options);

/// Calls `carry` with each file and the path that it is to have, and with each folder that goes
/// along after its files. A faulty route and each call are attempts of the tally.
void follow_routes(const Routes& routes, bool removes, FileWork& work, Tally& tally,
                   const std::function<void(const files::FileInfo&, const std::string&)>& carry);

}  // namespace decant
