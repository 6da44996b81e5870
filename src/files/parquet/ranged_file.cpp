#include "files/parquet/ranged_file.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include "files/volume.h"
#include "files/walk.h"

namespace decant::files {
namespace {

class RangedFile final : public arrow::io::RandomAccessFile {
 public:
  explicit RangedFile(const std::string& path) : file_(existing_info(path)) {}

  using RandomAccessFile::ReadAt;

  arrow::Result<int64_t> ReadAt(int64_t offset, int64_t length, void* into) override {
    const auto source = volume_of(file_.path).open_range(file_.path, offset, length);
    int64_t total = 0;
    while (const size_t count = source->read(static_cast<char*>(into) + total, length - total)) {
      total += static_cast<int64_t>(count);
    }
    const FileInfo now = existing_info(file_.path);
    if (now.size != file_.size || now.modified_millis != file_.modified_millis) {
      throw Error("file_changed", "{} changed while it was read", file_.path);
    }
    return total;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t offset, int64_t length) override {
    ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateResizableBuffer(length));
    ARROW_ASSIGN_OR_RAISE(const int64_t size, ReadAt(offset, length, buffer->mutable_data()));
    ARROW_RETURN_NOT_OK(buffer->Resize(size));
    return buffer;
  }

  arrow::Result<int64_t> Read(int64_t length, void* into) override {
    ARROW_ASSIGN_OR_RAISE(const int64_t size, ReadAt(position_, length, into));
    position_ += size;
    return size;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t length) override {
    ARROW_ASSIGN_OR_RAISE(auto buffer, ReadAt(position_, length));
    position_ += buffer->size();
    return buffer;
  }

  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> GetSize() override { return file_.size; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  FileInfo file_;
  int64_t position_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> ranged_file(const std::string& path) {
  return std::make_shared<RangedFile>(path);
}

}  // namespace decant::files
