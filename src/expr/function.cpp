#include "expr/function.h"

#include "expr/functions/family.h"
#include "expr/java_text.h"
#include "values/conversion.h"

namespace decant::expr {
namespace {

using Preparation = std::function<Column(const Column&)>;

Kernel prepared(std::vector<Preparation> preparations, Kernel kernel) {
  return {kernel.type,
          [preparations = std::move(preparations), run = std::move(kernel.run)](Columns given) {
            std::vector<Column> columns(given.begin(), given.end());
            for (size_t i = 0; i < preparations.size(); ++i) columns[i] = preparations[i](given[i]);
            return run(columns);
          }};
}

}  // namespace

Kernel taking(const Call& call, std::initializer_list<Type> types, Kernel kernel) {
  std::vector<Preparation> preparations;
  for (const Field& field : call.arguments) {
    const Type type = types.begin()[std::min(preparations.size(), types.size() - 1)];
    preparations.emplace_back([converter = Converter(field, type, call.conventions)](
                                  const Column& column) { return converter.convert(column); });
  }
  return prepared(std::move(preparations), std::move(kernel));
}

Kernel taking_texts(const Call& call, Kernel kernel) {
  std::vector<Preparation> preparations;
  for (const Field& field : call.arguments) {
    preparations.push_back(object_text(field, call.conventions));
  }
  return prepared(std::move(preparations), std::move(kernel));
}

Kernel with_nulls_as(Value fallback, Kernel kernel) {
  return {kernel.type, [fallback = std::move(fallback), run = std::move(kernel.run)](Columns in) {
            Column results = run(in);
            if (!results.may_have_nulls()) return results;
            ColumnBuilder out(results.type(), results.size());
            for (size_t row = 0; row < results.size(); ++row) {
              out.append(results.is_null(row) ? fallback : results.value(row));
            }
            return out.finish();
          }};
}

std::span<const Function> functions() {
  static const std::vector<Function> all = [] {
    std::vector<Function> list;
    for (const auto family :
         {arithmetic_functions(), rounding_functions(), date_functions(), text_functions(),
          escaping_functions(), similarity_functions(), file_functions()}) {
      list.insert(list.end(), family.begin(), family.end());
    }
    return list;
  }();
  return all;
}

}  // namespace decant::expr
