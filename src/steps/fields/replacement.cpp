#include "steps/fields/replacement.h"

namespace decant {

Replacement::Replacement(const std::string& text, const std::string& mask, const Field& field,
                         const Conventions& conventions)
    : value_(field.type) {
  if (text.empty() && conventions.kettle) return;
  Field source{field.name, Type::String, field.format};
  if (!mask.empty()) source.format.mask = mask;
  if (field.type != Type::String) source.format.pad = false;
  try {
    value_ = Converter(source, field.type, conventions).convert(Value::of_text(text));
  } catch (Error& error) {
    problem_ = error.field(field.name);
  }
}

Replacement::Replacement(const ReplacementOptions& options, const Field& field, const Scope& scope)
    : Replacement(options.empty_string ? "" : scope.resolve(options.value),
                  scope.resolve(options.mask), field, scope.conventions()) {
  const bool resolves_to_nothing = !options.value.empty() && value_.is_null();
  if (field.type == Type::String && (options.empty_string || resolves_to_nothing)) {
    value_ = Value::of_text("");
  }
}

const Value& Replacement::value() const {
  if (problem_) throw Error(*problem_);
  return value_;
}

void Replacement::append_to(ColumnBuilder& column, Draft& draft) const {
  if (problem_) draft.reject(column.size(), *problem_, problem_->diagnostic().field);
  column.append(value_);
}

}  // namespace decant
