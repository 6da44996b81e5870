#pragma once

#include "base/diagnostic.h"
#include "expr/function.h"

// What the families of functions are built from.

namespace decant::expr {

std::span<const Function> arithmetic_functions();
std::span<const Function> rounding_functions();
std::span<const Function> date_functions();
std::span<const Function> text_functions();
std::span<const Function> escaping_functions();
std::span<const Function> similarity_functions();
std::span<const Function> file_functions();

/// Converts the arguments first, each by its own field's format. The last type serves for the rest.
Kernel taking(const Call& call, std::initializer_list<Type> types, Kernel kernel);
/// Turns the arguments into text first, as Java's `toString` does.
Kernel taking_texts(const Call& call, Kernel kernel);
Kernel with_nulls_as(Value fallback, Kernel kernel);

/// Gives NULL where any argument is NULL. For the other rows, `append(in, row, out)` appends one
/// value.
template <typename Append>
Kernel by_row(Type type, const Append& append) {
  return {type, [type, append](Columns in) {
            const size_t rows = in[0].size();
            ColumnBuilder out(type, rows);
            for (size_t row = 0; row < rows; ++row) {
              bool any_null = false;
              for (const Column& column : in) any_null = any_null || column.is_null(row);
              if (any_null) {
                out.append_null();
              } else {
                append(in, row, out);
              }
            }
            return out.finish();
          }};
}

using TextChange = std::function<std::optional<std::string>(std::string_view)>;

/// From one text to another, or to NULL.
inline Kernel changing_text(TextChange change) {
  return by_row(Type::String,
                [change = std::move(change)](Columns in, size_t row, ColumnBuilder& out) {
                  const auto text = change(in[0].text(row));
                  return text ? out.append_text(*text) : out.append_null();
                });
}

inline Error not_numeric(const Field& field) {
  return Error("bad_conversion", "\"{}\" is a {}, and this function takes numbers", field.name,
               type_name(field.type))
      .help("change its type in an earlier step");
}

inline Error integer_overflow() {
  return Error("integer_overflow", "the result is too large for an Integer")
      .help("convert the first argument to a BigNumber");
}

}  // namespace decant::expr
