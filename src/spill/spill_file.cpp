#include "spill/spill_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/diagnostic.h"
#include "base/environment.h"

namespace decant {
namespace {

// A column is its type, a byte for each row that says whether it is NULL (left out when none is),
// and its values: each in its own width, or all lengths and then all characters.

void encode(const Column& column, Bytes& out) {
  out.append_raw(column.type());
  out.append_raw(column.may_have_nulls());
  const auto each = [&](auto value_of) {
    for (size_t row = 0; row < column.size(); ++row) out.append_raw(value_of(row));
  };
  if (column.may_have_nulls()) each([&](size_t row) { return column.is_null(row); });
  if (is_stored_as_text(column.type())) {
    each([&](size_t row) { return column.text(row).size(); });
    out.append(column.all_text());
  } else if (column.type() == Type::Timestamp) {
    each([&](size_t row) { return column.timestamp(row); });
  } else if (column.type() == Type::Boolean) {
    each([&](size_t row) { return column.boolean(row); });
  } else if (column.type() == Type::Number) {
    each([&](size_t row) { return column.number(row); });
  } else {
    each([&](size_t row) { return column.integer(row); });
  }
}

template <typename T>
T next(const char*& position) {
  T value;
  std::memcpy(&value, position, sizeof(T));
  position += sizeof(T);
  return value;
}

Column decode(const char*& position, size_t rows) {
  ColumnBuilder column(next<Type>(position), rows);
  const char* nulls = next<bool>(position) ? position : nullptr;
  if (nulls != nullptr) position += rows;
  const auto each = [&](auto read, auto append) {
    for (size_t row = 0; row < rows; ++row) {
      const auto value = read(position);
      if (nulls != nullptr && nulls[row] != 0) {
        column.append_null();
      } else {
        (column.*append)(value);
      }
    }
  };
  if (is_stored_as_text(column.type())) {
    const char* characters = position + rows * sizeof(size_t);
    const auto next_text = [&](const char*& lengths) {
      const std::string_view text(characters, next<size_t>(lengths));
      characters += text.size();
      return text;
    };
    each(next_text, &ColumnBuilder::append_text);
    position = characters;
  } else if (column.type() == Type::Timestamp) {
    each(next<Timestamp>, &ColumnBuilder::append_timestamp);
  } else if (column.type() == Type::Boolean) {
    each(next<bool>, &ColumnBuilder::append_boolean);
  } else if (column.type() == Type::Number) {
    each(next<double>, &ColumnBuilder::append_number);
  } else {
    each(next<int64_t>, &ColumnBuilder::append_integer);
  }
  return column.finish();
}

/// Repeats `pread` or `pwrite` until all the bytes have moved.
template <typename Move>
void move_all(size_t size, const std::string& folder, const Move& move) {
  for (size_t done = 0; done < size;) {
    const ssize_t moved = move(done);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) {
      throw errno_error("cannot use a temporary file in " + folder, moved < 0 ? errno : EIO)
          .note("rows that outgrow memory go there; TMPDIR names another folder");
    }
    done += moved;
  }
}

}  // namespace

SpillFile::SpillFile(std::string folder) : folder_(std::move(folder)) {}

SpillFile::SpillFile(SpillFile&& other) noexcept
    : folder_(std::move(other.folder_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      written_(other.written_),
      waiting_(std::move(other.waiting_)) {}

SpillFile::~SpillFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void SpillFile::open() {
  if (folder_.empty()) folder_ = temporary_folder();
  std::string path = folder_ + "/decant-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) throw errno_error("cannot make a temporary file in " + folder_, errno);
  unlink(path.c_str());
}

void SpillFile::push(const Batch& batch) {
  if (descriptor_ < 0) open();
  Bytes bytes;
  bytes.room(batch.bytes());
  for (const Column& column : batch.stored()) encode(column, bytes);
  move_all(bytes.size(), folder_, [&](size_t done) {
    return pwrite(descriptor_, bytes.data() + done, bytes.size() - done, written_ + done);
  });
  waiting_.push_back({batch.schema(), batch.rows(), bytes.size(), written_});
  written_ += bytes.size();
}

std::optional<Batch> SpillFile::pop() {
  if (waiting_.empty()) return std::nullopt;
  Batch batch = peek(0);
  waiting_.pop_front();
  if (waiting_.empty()) clear();
  return batch;
}

void SpillFile::clear() {
  waiting_.clear();
  written_ = 0;
}

Batch SpillFile::peek(size_t index) const {
  const Record& record = waiting_[index];
  Bytes bytes;
  char* start = bytes.room(record.bytes);
  move_all(record.bytes, folder_, [&](size_t done) {
    return pread(descriptor_, start + done, record.bytes - done, record.offset + done);
  });

  const char* position = start;
  std::vector<Column> columns;
  columns.reserve(record.schema->size());
  for (size_t i = 0; i < record.schema->size(); ++i)
    columns.push_back(decode(position, record.rows));
  return {record.schema, std::move(columns), record.rows};
}

}  // namespace decant
