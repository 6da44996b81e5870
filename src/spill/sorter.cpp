#include "spill/sorter.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/ordered_work.h"
#include "spill/key_order.h"

namespace decant {
namespace {

/// The most runs that are merged at once. It bounds open files and the blocks in memory.
constexpr size_t kFanIn = 32;

size_t bytes_per_row(const Batch& batch) { return batch.bytes() / batch.rows() + 1; }

/// Reads sorted runs side by side. Of equal keys, that of the earlier run comes first.
class Merge {
 public:
  explicit Merge(const std::vector<SpillFile*>& runs) {
    for (SpillFile* run : runs) {
      cursors_.push_back({.run = run});
      if (load_block(cursors_.back())) heap_.push_back(cursors_.size() - 1);
    }
    for (size_t place = heap_.size(); place-- > 0;) sift_down(place);
  }

  bool done() const { return heap_.empty(); }

  Batch next(const SchemaPtr& fields, size_t most_rows, size_t most_bytes) {
    std::vector<RowAddress> rows;
    for (size_t bytes = 0; !done() && rows.size() < most_rows && bytes < most_bytes;) {
      Cursor& least = cursors_[heap_.front()];
      rows.push_back(least.address);
      bytes += least.row_bytes;
      if (!advance(least)) {
        heap_.front() = heap_.back();
        heap_.pop_back();
      }
      if (!done()) sift_down(0);
    }
    Batch batch = Gatherer(blocks_).batch(fields, rows);
    drop_finished_blocks();
    return batch;
  }

 private:
  struct Cursor {
    SpillFile* run;
    RowAddress address;
    size_t row_bytes;
    Column keys;
    std::string_view key;
  };

  bool load_block(Cursor& cursor) {
    std::optional<Batch> block = cursor.run->pop();
    if (!block) return false;
    cursor.address = {static_cast<uint32_t>(blocks_.size()), 0};
    cursor.row_bytes = bytes_per_row(*block);
    cursor.keys = block->stored().back();
    cursor.key = cursor.keys.text(0);
    blocks_.push_back(std::move(*block));
    return true;
  }

  bool advance(Cursor& cursor) {
    if (++cursor.address.row == cursor.keys.size()) return load_block(cursor);
    cursor.key = cursor.keys.text(cursor.address.row);
    return true;
  }

  bool precedes(size_t left, size_t right) const {
    const int order = cursors_[left].key.compare(cursors_[right].key);
    return order != 0 ? order < 0 : left < right;
  }

  void sift_down(size_t place) {
    for (size_t child = 2 * place + 1; child < heap_.size(); child = 2 * place + 1) {
      if (child + 1 < heap_.size() && precedes(heap_[child + 1], heap_[child])) ++child;
      if (precedes(heap_[place], heap_[child])) return;
      std::swap(heap_[place], heap_[child]);
      place = child;
    }
  }

  void drop_finished_blocks() {
    std::vector<Batch> current;
    for (const size_t index : heap_) {
      RowAddress& address = cursors_[index].address;
      current.push_back(std::move(blocks_[address.batch]));
      address.batch = current.size() - 1;
    }
    blocks_ = std::move(current);
  }

  std::vector<Cursor> cursors_;
  /// The cursors that still have rows, the least key first.
  std::vector<size_t> heap_;
  std::vector<Batch> blocks_;
};

}  // namespace

Sorter::Sorter(SpillSettings settings) : settings_(std::move(settings)), share_(settings_.budget) {}

void Sorter::add(const Batch& rows, const Column& keys) {
  if (rows.empty()) return;
  if (!fields_) {
    fields_ = rows.schema();
    std::vector<Field> fields = fields_->fields();
    fields.push_back({.type = Type::Binary});
    keyed_fields_ = share(Schema(std::move(fields)));
  }
  held_.add(rows.extended(keyed_fields_, {&keys, 1}));
  share_.hold(held_.bytes() + held_.rows() * kOrderingBytesPerRow);
  if (share_.should_spill()) spill();
}

void Sorter::drain(const std::function<void(const Batch&)>& receive) { drain_as(fields_, receive); }

void Sorter::drain_with_keys(const std::function<void(const Batch&, const Column&)>& receive) {
  drain_as(keyed_fields_, [&](const Batch& keyed) {
    const std::vector<Column>& columns = keyed.stored();
    receive(Batch(fields_, {columns.begin(), columns.end() - 1}, keyed.rows()), columns.back());
  });
}

void Sorter::drain_as(const SchemaPtr& fields, const Receiver& receive) {
  const Shape shape{fields, settings_.batch_rows, kBatchBytes};
  if (runs_.empty()) return sort_held(shape, receive);
  if (held_.rows() > 0) spill();
  while (runs_.size() > kFanIn) join_last_runs(std::min(kFanIn, runs_.size() - kFanIn + 1));
  merge_last_runs(runs_.size(), shape, receive);
}

Sorter::Shape Sorter::run_shape() const {
  // A merge holds a block of each run, and should leave most of the budget to others.
  const size_t bytes = settings_.budget.limit() / (8 * kFanIn);
  return {keyed_fields_, SIZE_MAX, std::clamp<size_t>(bytes, 16 << 10, kBatchBytes / 2)};
}

void Sorter::sort_held(const Shape& shape, const Receiver& receive) {
  const std::vector<Batch> batches = held_.take();
  if (batches.empty()) return;
  std::vector<Column> keys;
  std::vector<size_t> row_bytes;
  for (const Batch& batch : batches) {
    keys.push_back(batch.stored().back());
    row_bytes.push_back(bytes_per_row(batch));
  }
  const std::vector<RowAddress> order = order_by_keys(keys, settings_.stop);
  const Gatherer gatherer(batches);
  OrderedWork work;
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    throw_if_stopped(settings_.stop);
    const size_t last = first + std::min(shape.rows, order.size() - first);
    for (size_t bytes = 0; end < last && bytes < shape.bytes; ++end) {
      bytes += row_bytes[order[end].batch];
    }
    const auto rows = std::span(order).subspan(first, end - first);
    if (rows.size() == order.size()) {
      receive(gatherer.batch(shape.fields, rows));
    } else {
      work.add([&, rows] {
        return [&receive, batch = gatherer.batch(shape.fields, rows)] { receive(batch); };
      });
    }
  }
  work.finish();
  share_.hold(0);
}

void Sorter::spill() {
  SpillFile file(settings_.folder);
  sort_held(run_shape(), [&](const Batch& block) { file.push(block); });
  runs_.push_back({std::move(file)});
  // Joining only runs of one level rewrites each row a logarithmic number of times.
  while (runs_.size() >= kFanIn && std::prev(runs_.end(), kFanIn)->level == runs_.back().level) {
    join_last_runs(kFanIn);
  }
}

void Sorter::join_last_runs(size_t count) {
  Run joined{SpillFile(settings_.folder), runs_.back().level + 1};
  merge_last_runs(count, run_shape(), [&](const Batch& block) { joined.file.push(block); });
  runs_.push_back(std::move(joined));
}

void Sorter::merge_last_runs(size_t count, const Shape& shape, const Receiver& receive) {
  const auto first = std::prev(runs_.end(), count);
  std::vector<SpillFile*> files;
  for (auto run = first; run != runs_.end(); ++run) files.push_back(&run->file);
  share_.hold(count * run_shape().bytes);
  for (Merge merge(files); !merge.done();) {
    throw_if_stopped(settings_.stop);
    receive(merge.next(shape.fields, shape.rows, shape.bytes));
  }
  runs_.erase(first, runs_.end());
  share_.hold(0);
}

Column numbered_keys(std::span<const size_t> numbers, const Column& keys) {
  ColumnBuilder numbered(Type::Binary, keys.size());
  numbered.characters().room(keys.all_text().size() + keys.size() * sizeof(uint64_t));
  for (size_t row = 0; row < keys.size(); ++row) {
    // Reading a number's own bytes as a key word puts the most significant one first.
    const std::string_view bytes(reinterpret_cast<const char*>(&numbers[row]), sizeof(uint64_t));
    numbered.characters().append_raw(key_word(bytes));
    numbered.append_text(keys.text(row));
  }
  return numbered.finish();
}

size_t number_of_key(std::string_view key) { return key_word(key); }

Rows KeyBoundaries::next(const Column& keys) {
  Rows starts;
  if (keys.size() == 0) return starts;
  if (last_ != keys.text(0)) starts.push_back(0);
  for (size_t row = 1; row < keys.size(); ++row) {
    if (keys.text(row) != keys.text(row - 1)) starts.push_back(row);
  }
  last_ = keys.text(keys.size() - 1);
  return starts;
}

}  // namespace decant
