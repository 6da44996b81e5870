#include <algorithm>

#include "steps/rows/aggregates/accumulator.h"
#include "values/comparison.h"
#include "values/conversion.h"

namespace decant {
namespace {

using Which = Pick::Which;
using Skip = Pick::Skip;

/// The value in each group's first row. Keys are held so, which is why it is kept compact.
class FirstRows : public Accumulator {
 public:
  explicit FirstRows(Type type) : firsts_(type) {}

  void add(const Column& values, std::span<const size_t> groups, size_t count) override {
    for (size_t row = 0; firsts_.size() < count; ++row) {
      if (groups[row] == firsts_.size()) firsts_.append(values, row);
    }
  }

  Column finish(size_t count) override {
    while (firsts_.size() < count) firsts_.append_null();
    return firsts_.finish();
  }

  size_t bytes() const override { return firsts_.bytes(); }

 private:
  ColumnBuilder firsts_;
};

/// Finds each group's best row within a batch, and only then weighs it against what the group
/// holds, so a value is copied once for a group and batch at most.
class Picks : public Accumulator {
 public:
  Picks(const Field& field, Pick pick, const Conventions& conventions)
      : field_(field),
        pick_(pick),
        conventions_(conventions),
        comparer_(field, field, conventions) {}

  void add(const Column& values, std::span<const size_t> groups, size_t count) override {
    best_rows_.resize(count, kNoRow);
    Rows touched;
    for (size_t row = 0; row < groups.size(); ++row) {
      const size_t group = groups[row];
      if (group == held_.size()) {
        held_.emplace_back();
        hold(group, values.value(row));
      } else if (!skips(values, row)) {
        size_t& best = best_rows_[group];
        if (best == kNoRow) touched.push_back(group);
        if (best == kNoRow || beats(values, row, values, best)) best = row;
      }
    }
    const Column before = compares() ? held_column(touched) : Column();
    for (size_t i = 0; i < touched.size(); ++i) {
      const size_t group = touched[i];
      const size_t row = std::exchange(best_rows_[group], kNoRow);
      const bool is_vacant = compares() ? skips(before, i) : held_[group].is_null();
      if ((is_vacant && pick_.skip != Skip::Nothing) || beats(values, row, before, i)) {
        hold(group, values.value(row));
      }
    }
  }

  Column finish(size_t count) override {
    held_.resize(count, Value(field_.type));
    const bool all_text = std::ranges::all_of(
        held_, [](const Value& value) { return value.is_null() || value.type() == Type::String; });
    ColumnBuilder out(field_.lazy && all_text ? Type::String : field_.type, count);
    for (const Value& value : std::exchange(held_, {})) {
      out.append(value.is_null() || value.type() == out.type() ? value
                                                               : field_.lazy->convert(value));
    }
    best_rows_ = Rows();
    text_bytes_ = 0;
    return out.finish();
  }

  size_t bytes() const override {
    return held_.size() * (sizeof(Value) + sizeof(size_t)) + text_bytes_;
  }

 private:
  bool compares() const { return pick_.which == Which::Least || pick_.which == Which::Greatest; }

  bool skips(const Column& values, size_t row) const {
    if (pick_.skip == Skip::NullOrEmpty) return counts_as_null(values, row, conventions_);
    return pick_.skip == Skip::Null && values.is_null(row);
  }

  bool beats(const Column& values, size_t row, const Column& earlier, size_t earlier_row) const {
    if (!compares()) return pick_.which == Which::Last;
    const int order = comparer_.compare(values, row, earlier, earlier_row);
    return pick_.which == Which::Least ? order < 0 : order > 0;
  }

  Column held_column(const Rows& groups) const {
    ColumnBuilder column(field_.type, groups.size());
    for (const size_t group : groups) column.append(held_[group]);
    return column.finish();
  }

  void hold(size_t group, Value value) {
    text_bytes_ += value.text().size() - held_[group].text().size();
    held_[group] = std::move(value);
  }

  Field field_;
  Pick pick_;
  Conventions conventions_;
  Comparer comparer_;
  std::vector<Value> held_;
  size_t text_bytes_ = 0;
  /// kNoRow between batches.
  Rows best_rows_;
};

class Concatenations : public Accumulator {
 public:
  Concatenations(std::string separator, bool kettle)
      : separator_(std::move(separator)), kettle_(kettle) {}

  void add(const Column& values, std::span<const size_t> groups, size_t count) override {
    texts_.resize(count);
    for (size_t row = 0; row < groups.size(); ++row) {
      if (values.is_null(row)) continue;
      std::optional<std::string>& text = texts_[groups[row]];
      // Kettle puts no separator after empty strings at the start.
      if (!text) {
        text.emplace();
      } else if (!kettle_ || !text->empty()) {
        *text += separator_;
      }
      *text += values.text(row);
      text_bytes_ += separator_.size() + values.text(row).size();
    }
  }

  Column finish(size_t count) override {
    texts_.resize(count);
    ColumnBuilder out(Type::String, count);
    for (const auto& text : std::exchange(texts_, {})) {
      if (text) {
        out.append_text(*text);
      } else if (kettle_) {
        out.append_text("");
      } else {
        out.append_null();
      }
    }
    text_bytes_ = 0;
    return out.finish();
  }

  size_t bytes() const override { return texts_.size() * sizeof(texts_.front()) + text_bytes_; }

 private:
  std::string separator_;
  bool kettle_;
  std::vector<std::optional<std::string>> texts_;
  size_t text_bytes_ = 0;
};

}  // namespace

AccumulatorPtr pick_accumulator(const Field& field, Pick pick, const Conventions& conventions) {
  if (pick.which == Which::First && pick.skip == Skip::Nothing && !field.lazy) {
    return std::make_unique<FirstRows>(field.type);
  }
  return std::make_unique<Picks>(field, pick, conventions);
}

AccumulatorPtr concat_accumulator(std::string separator, const Conventions& conventions) {
  return std::make_unique<Concatenations>(std::move(separator), conventions.kettle);
}

}  // namespace decant
