#include "copy/control_table.h"

#include <algorithm>

#include "copy/spec_words.h"
#include "values/conversion.h"

namespace decant::copy {
namespace {

/// One row, whose columns other than `table_name` may be missing or NULL.
class Listing {
 public:
  Listing(const Batch& batch, size_t row) : batch_(batch), row_(row) {}

  std::string text(std::string_view column) const {
    const auto index = batch_.schema()->find(column);
    if (!index) return {};
    const TextPrinter printer({.type = batch_.field(*index).type}, {.kettle = false});
    return std::string(trim(printer.print(batch_.value(row_, *index))));
  }

  std::vector<std::string> names(std::string_view column) const { return names_in(text(column)); }

  bool is_enabled() const {
    const Value flag =
        TextParser({.type = Type::Boolean}, {.kettle = false}).parse(text("enabled"));
    return flag.is_null() || flag.boolean();
  }

  Mode mode() const {
    const std::string word = to_lower(text("load_mode"));
    if (word.empty()) return Mode::Unset;
    if (word == "replace") return Mode::Replace;
    if (word == "append") return Mode::Append;
    if (word == "merge") return Mode::Merge;
    throw Error("bad_value", "{} is not replace, append or merge", quoted_value(word))
        .field("load_mode");
  }

 private:
  const Batch& batch_;
  size_t row_;
};

/// A misspelt `row_filter` would quietly copy rows that were meant to stay behind.
void check_columns(const Schema& fields) {
  const std::vector<std::string> known = {"table_name",  "target_name",   "row_filter",
                                          "column_list", "cursor_column", "key_columns",
                                          "load_mode",   "enabled"};
  fields.index("table_name");
  for (const Field& field : fields) {
    const std::string name = to_lower(field.name);
    for (const std::string& wanted : known) {
      const bool is_like = !did_you_mean(name, {wanted}).empty() ||
                           wanted.starts_with(name + "_") || wanted.ends_with("_" + name);
      if (is_like && name != "name" && !fields.find(wanted) &&
          std::ranges::find(known, name) == known.end()) {
        throw Error("unknown_column", "the column \"{}\" would be ignored", field.name)
            .help(message(
                "name it \"{}\" if that is what it means, and otherwise something less alike",
                wanted));
      }
    }
  }
}

std::vector<TableSpec> read_from(Source& source, const std::string& name,
                                 const std::stop_token& stop) {
  const TableShape shape = source.describe({.name = name});
  check_columns(*shape.schema());
  std::vector<TableSpec> tables;
  const auto receive = [&](const Batch& batch) {
    for (size_t row = 0; row < batch.rows(); ++row) {
      const Listing listing(batch, row);
      if (!listing.is_enabled()) continue;
      if (listing.text("table_name").empty()) throw Error("bad_value", "a row has no table_name");
      tables.push_back({.name = listing.text("table_name"),
                        .target = listing.text("target_name"),
                        .filter = listing.text("row_filter"),
                        .columns = listing.names("column_list"),
                        .cursor = listing.text("cursor_column"),
                        .keys = listing.names("key_columns"),
                        .mode = listing.mode()});
    }
  };
  for (const Part& part : source.parts({.name = name}, shape, 1)) part(receive, stop);
  return tables;
}

}  // namespace

std::vector<TableSpec> read_control_table(const std::string& name, CopyPlan& plan,
                                          const std::stop_token& stop) {
  try {
    const std::unique_ptr<Source> target =
        plan.target->has_rows(name) ? plan.target->as_source() : nullptr;
    return read_from(target ? *target : *plan.source, name, stop);
  } catch (Error& error) {
    error.note(message(
        "in the control table {}, which is the target's if that has rows, and else the source's",
        name));
    throw;
  }
}

}  // namespace decant::copy
