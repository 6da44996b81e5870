#pragma once

#include "copy/endpoint.h"
#include "copy/verify_form.h"
#include "spill/row_buffer.h"
#include "spill/sorter.h"

namespace decant::copy {

/// One compared column, as one side has it.
struct ComparedColumn {
  /// Among that side's fields. A column that the side lacks is NULL.
  std::optional<size_t> index;
  CanonicalForm form;
};

/// One side's rows in a temporary file, in the order of their keys' canonical forms.
class SortedRows {
 public:
  /// The key is made of `keys`. Of the rows themselves only the fields in `kept` can be had back.
  SortedRows(const std::vector<Part>& parts, const std::vector<ComparedColumn>& keys,
             const std::vector<ComparedColumn>& values, const std::vector<size_t>& kept,
             const SpillSettings& settings);

  uint64_t size() const { return size_; }

  /// A place among the rows. Copies are independent.
  class Walk {
   public:
    explicit Walk(const SortedRows& rows);

    bool at_end() const { return batch_ == nullptr; }
    /// Moves past the rows up to and with this key, and returns how many had it.
    uint64_t pass(std::string_view key);

    std::string_view key() const { return batch_->stored().back().text(row_); }
    /// Equal for rows that mean the same.
    std::string_view values() const {
      return batch_->stored()[batch_->stored().size() - 2].text(row_);
    }
    /// Its first columns are the kept ones.
    const Batch& batch() const { return *batch_; }
    size_t row() const { return row_; }

   private:
    void load();

    const SpillFile* file_;
    size_t next_batch_ = 0;
    std::shared_ptr<const Batch> batch_;
    size_t row_ = 0;
  };

 private:
  SpillFile file_;
  uint64_t size_ = 0;
};

/// Rows picked from a walk, which outgrow memory onto disk.
class ChosenRows {
 public:
  ChosenRows(std::vector<Field> fields, MemoryBudget& memory)
      : builder_(share(Schema(std::move(fields)))), rows_(memory) {}

  /// Gives the row that is being made its next values, from some of the walk's columns.
  void append(const SortedRows::Walk& walk, size_t first, size_t count);
  /// The rest of the row is NULL.
  void end_row();
  void for_each(const Receiver& receive);

 private:
  BatchBuilder builder_;
  size_t next_field_ = 0;
  RowBuffer rows_;
};

/// The places of the columns in which two rows' `values` differ.
std::vector<size_t> differing_columns(std::string_view left, std::string_view right);

}  // namespace decant::copy
