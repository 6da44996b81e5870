#include "spill/row_buffer.h"

namespace decant {

RowBuffer::RowBuffer(MemoryBudget& budget, std::string folder)
    : share_(budget), file_(std::move(folder)) {}

void RowBuffer::add(const Batch& batch) {
  pile_.add(batch);
  share_.hold(pile_.bytes());
  if (!share_.should_spill()) return;
  for (const Batch& held : pile_.take()) file_.push(held);
  share_.hold(0);
}

void RowBuffer::for_each(const std::function<void(const Batch&)>& visit) {
  for (size_t i = 0; i < file_.size(); ++i) visit(file_.peek(i));
  for (const Batch& batch : pile_.batches()) visit(batch);
}

std::optional<Batch> RowBuffer::as_one_batch() {
  if (!file_.empty() || pile_.batches().size() != 1) return std::nullopt;
  return pile_.batches().front();
}

void RowBuffer::clear() {
  file_.clear();
  pile_.take();
  share_.hold(0);
}

}  // namespace decant
