#include "server/tasks/rows.h"

#include <algorithm>

#include "base/secrets.h"
#include "files/charset.h"
#include "values/conversion.h"
#include "values/plain_text.h"

namespace decant::server {
namespace {

constexpr size_t kLongestCell = 1000;

void add_cells(const Column& column, const std::string& zone, std::span<std::vector<Json>> rows) {
  const TextPrinter dates({.type = column.type()}, {.kettle = false, .zone = zone});
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      rows[row].emplace_back();
      continue;
    }
    const std::string text = without_secrets(
        is_temporal(column.type()) ? dates.print(column.value(row)) : plain_text(column, row));
    const std::string start(files::java_prefix(text, kLongestCell));
    rows[row].emplace_back(start.size() < text.size() ? start + "…" : text);
  }
}

}  // namespace

Json fields_json(const Schema& fields) {
  return json_list(fields, [](const Field& field) {
    return Json::object({{"name", field.name},
                         {"type", type_name(field.type)},
                         {"length", field.format.length},
                         {"precision", field.format.precision}});
  });
}

Json rows_json(const std::vector<Batch>& batches, const std::string& zone) {
  const auto filled = std::ranges::find_if_not(batches, &Batch::empty);
  const Batch first = filled != batches.end() ? *filled : batches.empty() ? Batch() : batches[0];
  std::vector<std::vector<Json>> rows;
  for (const Batch& batch : batches) {
    rows.resize(rows.size() + batch.rows());
    for (size_t index = 0; index < batch.schema()->size(); ++index) {
      add_cells(column_to_show(batch, index), zone, std::span(rows).last(batch.rows()));
    }
  }
  return Json::object({{"fields", fields_json(*first.schema())},
                       {"rows", std::vector<Json>(rows.begin(), rows.end())}});
}

}  // namespace decant::server
