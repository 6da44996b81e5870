#pragma once

#include <string>

namespace decant::db::mysql {

/// Where the log-in plug-ins are, such as caching_sha2_password.so: in `plugin/` beside the loaded
/// libmariadb, or else in that library's own folder. It would look only where it was built.
std::string login_plugin_folder();

}  // namespace decant::db::mysql
