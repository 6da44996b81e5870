#include "engine/preview.h"

#include <algorithm>

#include "cli/capture.h"
#include "cli/interrupt.h"
#include "cli/project_flags.h"
#include "cli/table.h"
#include "documents/kettle_settings.h"
#include "values/conversion.h"

namespace decant::cli {
namespace {

constexpr int64_t kDefaultRows = 20;

/// Values appear without their masks, and dates on the project's clock.
std::vector<std::string> cells_of(const Column& column, const graph::Project& project) {
  const TextPrinter dates({.type = column.type()}, {.kettle = false, .zone = project.zone});
  std::vector<std::string> cells;
  cells.reserve(column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    cells.push_back(column.is_null(row)          ? "NULL"
                    : is_temporal(column.type()) ? dates.print(column.value(row))
                                                 : plain_text(column, row));
  }
  return cells;
}

std::string render(const std::vector<Batch>& batches, const graph::Project& project) {
  const auto filled = std::ranges::find_if_not(batches, &Batch::empty);
  std::vector<Table::Heading> headings;
  for (const Field& field : *(filled != batches.end() ? *filled : batches.front()).schema()) {
    headings.push_back({field.name, is_numeric(field.type)});
  }
  Table table(std::move(headings));
  for (const Batch& batch : batches) {
    std::vector<std::vector<std::string>> rows(batch.rows());
    for (size_t index = 0; index < batch.schema()->size(); ++index) {
      const std::vector<std::string> cells = cells_of(column_to_show(batch, index), project);
      for (size_t row = 0; row < rows.size(); ++row) rows[row].push_back(cells[row]);
    }
    for (const auto& row : rows) table.add(row);
  }
  return table.render();
}

int preview(const Arguments& arguments) {
  const std::string& file = arguments.operands().front();
  const auto runtime = make_runtime(project_of(file, arguments), arguments.value("--memory"));
  const AnyDocument document = open_document(file, runtime->project);
  const auto* transformation = std::get_if<graph::Transformation>(&document);
  if (transformation == nullptr)
    throw usage_error("a job has no rows; preview one of its transformations");
  std::vector<std::string> names;
  names.reserve(transformation->steps.size());
  for (const graph::Step& step : transformation->steps) names.push_back(step.name);
  if (!arguments.has("--step"))
    throw usage_error("--step is missing").help("the steps are " + join(names, ", "));

  const auto batches = preview_step(*transformation, *arguments.value("--step"),
                                    arguments.count("--rows").value_or(kDefaultRows),
                                    {.runtime = *runtime,
                                     .variables = runtime->project.variables,
                                     .parameters = runtime->project.parameters,
                                     .log = Log(LogLevel::Minimal, tell),
                                     .stop = stop_on_interrupt()});
  if (!batches) return kExitFailed;
  if (!batches->empty()) print(render(*batches, runtime->project));
  if (std::ranges::all_of(*batches, &Batch::empty)) tell("The step wrote no rows.\n");
  return 0;
}

const bool registered = register_command({
    .name = "preview",
    .operands = "FILE --step NAME",
    .summary = "Shows the first rows of a step, and writes to no target",
    .least_operands = 1,
    .most_operands = 1,
    .flags = with_project_flags({{"--step", "NAME", "The step whose rows to show"},
                                 {"--rows", "N", "How many (20)"},
                                 kMemoryFlag}),
    .run = preview,
});

}  // namespace
}  // namespace decant::cli
