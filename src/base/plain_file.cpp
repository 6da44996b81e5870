#include "base/plain_file.h"

#include <cerrno>

#include "base/diagnostic.h"

namespace decant {

PlainFile::PlainFile(std::string path, bool append)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), append ? "abe" : "wbe")) {
  if (!file_) throw errno_error("cannot write " + path_, errno);
}

void PlainFile::write(std::string_view text) {
  // An empty view may hold a null pointer, which fwrite must not be given.
  if (text.empty()) return;
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
      std::fflush(file_.get()) != 0) {
    throw errno_error("cannot write " + path_, errno);
  }
}

Log also_to_file(const Log& log, const std::string& path, bool append) {
  auto file = std::make_shared<std::optional<PlainFile>>(PlainFile(path, append));
  return log.also_to([file](std::string_view lines) {
    try {
      if (*file) (*file)->write(lines);
    } catch (const Error& error) {
      file->reset();
      std::fprintf(stderr, "warning: %s; the log goes on without it\n", error.what());
    }
  });
}

}  // namespace decant
