#pragma once

#include "sdk/step.h"
#include "values/conversion.h"

namespace decant {

// For steps whose time goes into one call to a server or a file system for each row.

/// Reads an input field as text.
class FieldText {
 public:
  /// Without a name, every row gives a NULL.
  FieldText(std::string_view name, const BindContext& context);
  /// Throws "missing_option" without a name. `what` completes "no field is chosen for ...".
  static FieldText required(std::string_view name, std::string_view what,
                            const BindContext& context);

  bool is_chosen() const { return printer_.has_value(); }
  bool is_null(const Batch& batch, size_t row) const;
  /// Empty for a NULL. The bytes of a Binary are as they are.
  std::string of(const Batch& batch, size_t row) const;

 private:
  size_t index_ = 0;
  std::optional<TextPrinter> printer_;
};

/// Waits for the files of earlier steps. Throws for one that another branch of this run writes.
void refuse_unpublished(const std::string& path, StepContext& context);

/// Gives a value for each added field. An Error that it throws rejects the row.
using RowAction = std::function<std::vector<Value>(const Batch&, size_t row, StepContext&)>;

/// Without an error hop, no row after a failed one is acted on. `code` is Kettle's for that hop.
/// An added field without a name is left out.
Bound act_on_each_row(const BindContext& context, std::vector<Field> added, std::string code,
                      RowAction action);

}  // namespace decant
