#include "steps/database/write_table_options.h"

#include "options/injection_keys.h"
#include "options/switched_text.h"

namespace decant {
namespace {

using Period = WriteTableOptions::Period;

constexpr Choice kPeriods[] = {{Period::Month, "month", "N"}, {Period::Day, "day", "Y"}};

const char* yes_or_no(bool flag) { return flag ? "Y" : "N"; }

CustomOption partition_field(WriteTableOptions& write) {
  CustomOption option =
      switched_text(write.partition_field.raw, "partitioning_enabled", "partitioning_field");
  option.write = [&write, write_text = option.write](Node& node, Syntax syntax) {
    write_text(node, syntax);
    if (syntax == Syntax::Yaml) return;
    node.add_at("partitioning_monthly", yes_or_no(write.partition_by == Period::Month));
  };
  return option;
}

/// Kettle needs a flag to use the list of fields; in YAML, having one is enough.
CustomOption all_fields(WriteTableOptions& write) {
  const auto read = [&write](const Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      write.all_fields = !node.flag_at("specify_fields");
    } else if (node.text == "true" || node.text == "false") {
      write.all_fields = node.text == "true";
    } else {
      throw Error("bad_option", "\"all_fields\" takes true or false");
    }
  };
  const auto write_flag = [&write](Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      node.add_at("specify_fields", yes_or_no(!write.writes_all_fields()));
    } else if (write.all_fields && !write.fields.empty()) {
      node = Node::scalar("", "true");
    }
  };
  return {read, write_flag, R"({"type":"boolean"})"};
}

/// Kettle fails at the first row when one of these is switched on and left empty.
void refuse_unfinished(const WriteTableOptions& write, const Node& step) {
  if (step.flag_at("specify_fields") && write.fields.empty()) {
    throw Error("missing_option", "the step is to write chosen fields, but lists none");
  }
  if (step.flag_at("tablename_in_field")) {
    if (!write.table_field.empty()) return;
    throw Error("missing_option", "the step is to take the table from a field, but names none");
  }
  const bool has_period =
      step.flag_at("partitioning_daily") || step.flag_at("partitioning_monthly");
  if (step.flag_at("partitioning_enabled") && (write.partition_field.empty() || !has_period)) {
    throw Error("missing_option",
                "the step is to partition its rows, but lacks a field or a period");
  }
}

void declare_mapping(WriteTableOptions::Mapping& mapping, Options& options) {
  options.text(mapping.column, "column")
      .xml("column_name")
      .required()
      .help("The table's column.")
      .injected("DATABASE_STREAM_NAME|DATABASE_FIELDNAME");
  options.input_field(mapping.field, "field")
      .xml("stream_name")
      .help("The field that fills it; by default the one with the column's name.")
      .injected("DATABASE_FIELD_NAME|STREAM_FIELDNAME");
}

}  // namespace

void declare_write_table(WriteTableOptions& write, Options& options) {
  declare_table(write.target, options);
  options.list(write.fields, "fields", declare_mapping)
      .xml("fields/field")
      .help("The columns to write; by default one for each field.");
  options.custom("all_fields", all_fields(write))
      .xml("")
      .help("Writes every field even though `fields` lists some.");
  options.flag(write.truncate, "truncate")
      .help(
          "Empties the table first, even when no rows come. As in Kettle, tables that rows name "
          "are never emptied.")
      .injected("TRUNCATE_TABLE");
  options.flag(write.ignore_errors, "ignore_errors")
      .help("Logs the rows that the server refuses and passes them on, instead of failing.")
      .injected("IGNORE_INSERT_ERRORS");
  options.flag(write.batch_inserts, "batch_inserts")
      .injected("USE_BATCH_UPDATE")
      .xml("use_batch")
      .help("Kettle's batch mode, which switches `ignore_errors` off. Loads are bulk either way.");
  options
      .custom("table_field",
              switched_text(write.table_field.raw, "tablename_in_field", "tablename_field"))
      .xml("")
      .help("The field that names the table of each row.");
  options.flag(write.write_table_field, "write_table_field")
      .injected("STORE_TABLE_NAME")
      .xml("tablename_in_table")
      .help("Whether that field is among all the fields that are written.");
  options.custom("partition_field", partition_field(write))
      .xml("")
      .help("A date field. Each row goes to the table `table_yyyyMM` or `table_yyyyMMdd`.");
  options.choice(write.partition_by, "partition_by", kPeriods)
      .xml("partitioning_daily")
      .forgiving()
      .absent("N")
      .help("The period that each of those tables holds.");
  options.custom("key_field", switched_text(write.key_field.raw, "return_keys", "return_field"))
      .xml("")
      .help("A new field for the key that the server generates for each row.");
  declare_commit_size(write.commit_size, options).injected("COMMIT_SIZE");
  name_injection_keys(options, {{"table", "TARGET_TABLE"}, {"schema", "TARGET_SCHEMA"}});
  options.after_kettle([&write](const Node& step) { refuse_unfinished(write, step); });
  options.passes_over(
      "specify_fields|partitioning_enabled|partitioning_field|partitioning_monthly|return_keys|"
      "return_field|tablename_in_field|tablename_field");
}

}  // namespace decant
