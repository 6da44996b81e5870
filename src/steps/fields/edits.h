#pragma once

#include "sdk/step.h"
#include "values/conversion.h"

// What steps that change or add fields, one after another, are built from.

namespace decant {

/// One batch while a step works on it.
class Draft {
 public:
  Draft(const Batch& input, size_t fields, bool has_error_hop, Output& out);

  const Batch& input() const { return input_; }
  size_t rows() const { return input_.rows(); }
  /// A field's values as the edits so far left them.
  Column column(size_t index) const;
  void set(size_t index, Column column) { changed_[index] = std::move(column); }
  /// Of several for one row, the first counts. Without an error hop it throws at once, since
  /// each further fault may take long to find.
  void reject(Rejection rejection);
  void reject(size_t row, const Error& error, const std::string& field);

  /// Emits the rows that are sound, and rejects the others under Kettle's error code.
  void emit(const SchemaPtr& fields, const std::string& code);

 private:
  const Batch& input_;
  std::vector<std::optional<Column>> changed_;
  Rejections rejections_;
  bool has_error_hop_;
  Output& out_;
};

/// A String field that a step reads, with the trimming and padding of Kettle's `getString`.
struct TextSource {
  size_t index = 0;
  std::string name;
  TextPrinter printer;

  Column current(const Draft& draft) const { return printer.print(draft.column(index)); }
  Column original(const Draft& draft) const { return printer.print(draft.input().column(index)); }
};

/// Collects a step's output fields, and what it does to each batch.
class Edits {
 public:
  using Edit = std::function<void(Draft&)>;

  explicit Edits(const BindContext& context) : context_(context), fields_(*context.input()) {}

  const Schema& fields() const { return fields_; }
  /// A field of any type, as text.
  TextSource text(std::string_view name) const;
  /// Throws unless the field is a String.
  TextSource string(std::string_view name) const;

  // These return the index at which an edit must set a column.

  size_t add(Field field);
  size_t add(std::string name, Type type, int length = -1);
  size_t overwrite(size_t index, Field field);
  size_t overwrite(size_t index) { return overwrite(index, fields_[index]); }
  /// A new String field if it has a name, and otherwise the source itself.
  size_t add_or_overwrite(std::string name, const TextSource& source, int length = -1);

  void then(Edit edit) { edits_.push_back(std::move(edit)); }
  Bound finish(std::string error_code);

 private:
  const BindContext& context_;
  Schema fields_;
  std::vector<Edit> edits_;
};

/// A String column with `change(text, out)` in place of each text that is neither NULL nor empty.
template <typename Change>
Column with_texts_changed(const Column& texts, const Change& change) {
  ColumnBuilder out(Type::String, texts.size());
  for (size_t row = 0; row < texts.size(); ++row) {
    if (texts.text(row).empty()) {
      out.append(texts, row);
    } else {
      change(texts.text(row), out);
    }
  }
  return out.finish();
}

}  // namespace decant
