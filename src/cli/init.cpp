#include <filesystem>

#include "cli/command.h"
#include "documents/yaml_schema.h"
#include "files/staging.h"

namespace decant::cli {
namespace {

constexpr std::string_view kSettings = R"(# Settings for every pipeline in and below this folder.
decant: 1

connections:
  local: sqlite:local.db
  # warehouse: postgresql://etl:${WAREHOUSE_PASSWORD}@localhost/warehouse

variables:
  LEAST_AMOUNT: 100

# For Kettle files that were made on another machine:
# paths:
#   'C:\etl': .
# zone: Europe/Berlin
)";

constexpr std::string_view kPipeline = R"(# yaml-language-server: $schema=decant.schema.json
decant: 1
steps:
  - read_csv:
      file: orders.csv
      fields:
        - {name: id, type: integer}
        - customer
        - {name: amount, type: decimal}
        - {name: ordered, type: date}
  - filter: amount >= ${LEAST_AMOUNT}
  - write_text: large_orders.csv
)";

constexpr std::string_view kOrders = R"(id,customer,amount,ordered
1,North Books,42.50,2026-03-01
2,"Hill, Dale & Co",180.00,2026-03-01
3,Harbour Cafe,99.99,2026-03-02
4,North Books,1250.10,2026-03-04
)";

int init(const Arguments& arguments) {
  const std::filesystem::path folder =
      arguments.operands().empty() ? "" : arguments.operands().front();
  const std::string schema = yaml_schema();
  files::Staging staging;
  for (const auto& [name, text] : {std::pair{"decant.yaml", kSettings},
                                   {"pipeline.yaml", kPipeline},
                                   {"orders.csv", kOrders},
                                   {"decant.schema.json", schema}}) {
    if (std::filesystem::exists(folder / name)) {
      throw Error("exists", "{} is there already, so nothing was written", (folder / name).string())
          .help("name a new folder: decant init FOLDER");
    }
    const auto file = staging.open(folder / name, files::Staging::Mode::Replace, true);
    file->write(text);
    file->close();
  }
  staging.prepare();
  staging.publish();
  tell(
      message("Made decant.yaml, pipeline.yaml, orders.csv and decant.schema.json. Try:\n"
              "  decant preview {0} --step filter\n  decant run {0}\n",
              (folder / "pipeline.yaml").string()));
  return 0;
}

const bool registered = register_command({
    .name = "init",
    .operands = "[FOLDER]",
    .summary = "Starts a project with a working example",
    .most_operands = 1,
    .run = init,
});

}  // namespace
}  // namespace decant::cli
