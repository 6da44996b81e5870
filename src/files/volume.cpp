#include "files/volume.h"

#include "base/file_text.h"

namespace decant::files {
namespace {

class WholeFile : public ByteSink {
 public:
  WholeFile(const std::string& path, Staging::Mode mode)
      : sink_(staging_.open(path, mode, false)) {}

  void write(std::string_view bytes) override { sink_->write(bytes); }
  void close() override {
    sink_->close();
    staging_.prepare();
    staging_.publish();
  }

 private:
  Staging staging_;
  std::unique_ptr<ByteSink> sink_;
};

}  // namespace

std::unique_ptr<ByteSink> Volume::create(const std::string& path, Staging::Mode mode) const {
  return std::make_unique<WholeFile>(path, mode);
}

std::string read_text(const std::string& path, const std::string& charset) {
  return text_of_file(volume_of(path).read_whole(path), path, charset);
}

void quietly(const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (...) {
    return;
  }
}

}  // namespace decant::files
