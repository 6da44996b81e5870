#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "options/field_options.h"
#include "sdk/step.h"
#include "values/conversion.h"
#include "values/text_order.h"

namespace decant {
namespace {

/// Kettle's length or precision for "as it was".
constexpr int kUnchanged = -2;

struct Selection {
  std::string name;
  std::string rename;
  Format format{.length = kUnchanged, .precision = kUnchanged};
};

enum class Storage { Unchanged, Normal };
constexpr Choice kStorageChoices[] = {{Storage::Unchanged, "unchanged", "-|binary-string|indexed"},
                                      {Storage::Normal, "normal", "normal"}};

struct Change : Selection {
  TypeOrNone type = TypeOrNone::None;
  Storage storage = Storage::Unchanged;
};

struct SelectOptions {
  std::vector<Selection> fields;
  bool keep_others = false;
  std::vector<std::string> remove;
  std::vector<Change> change;
};

void declare_selection(Selection& values, Options& options) {
  options.input_field(values.name, "name").required().help("The field.");
  options.text(values.rename, "rename").help("Its new name.");
  declare_format(values.format, options,
                 {.mask = "", .decimal = "", .grouping = "", .currency = "", .trim = ""});
}

void declare_change(Change& values, Options& options) {
  options.text(values.name, "name").required().help("The field, by its name after `fields`.");
  options.text(values.rename, "rename").help("Its new name.");
  options.choice(values.type, "type", kTypeOrNoneChoices).help("Its new type.");
  Format& format = values.format;
  declare_format(format, options,
                 {.mask = "conversion_mask",
                  .decimal = "decimal_symbol",
                  .grouping = "grouping_symbol",
                  .currency = "currency_symbol",
                  .trim = ""});
  options.text(format.locale, "locale").xml("date_format_locale").help("Of month and day names.");
  options.text(format.zone, "zone").xml("date_format_timezone").help("Of its dates as text.");
  options.text(format.charset, "charset").xml("encoding").help("Of its text as bytes.");
  options.flag(format.lenient_date, "lenient_date")
      .xml("date_format_lenient")
      .help("Reads 32 January as 1 February.");
  options.flag(format.lenient_number, "lenient_number")
      .xml("lenient_string_to_number")
      .help("Ignores text after a number.");
  options.choice(values.storage, "storage", kStorageChoices)
      .xml("storage_type")
      .forgiving()
      .help("With `normal`, a field that was read with lazy conversion is converted here.");
}

void declare(SelectOptions& values, Options& options) {
  options.list(values.fields, "fields", declare_selection)
      .xml("fields/field")
      .help("The fields to keep, in their new order. By default, all of them.");
  options.flag(values.keep_others, "keep_others")
      .xml("fields/select_unspecified")
      .help("Puts the other fields after those, sorted by name.");
  options.texts(values.remove, "remove").xml("fields/remove#name").help("The fields to drop.");
  options.list(values.change, "change", declare_change)
      .xml("fields/meta")
      .help("New names, types and formats for the fields that are left.");
}

/// Fields, each with the input column that it comes from.
struct Layout {
  Schema fields;
  Rows sources;

  void add(Field field, size_t source) {
    fields.add(std::move(field));
    sources.push_back(source);
  }
};

void require_once(std::set<std::string>& seen, const std::string& name) {
  if (seen.insert(name).second) return;
  throw Error("bad_option", "field \"{}\" is listed twice", name)
      .help("list it once; to copy a field, select it again under another name");
}

void rename_and_resize(Field& field, const Selection& selection) {
  if (!selection.rename.empty()) field.name = selection.rename;
  const Format& format = selection.format;
  if (format.length != kUnchanged) field.format.length = format.length;
  if (format.precision != kUnchanged) field.format.precision = format.precision;
}

Layout select_fields(const SelectOptions& options, const Schema& input) {
  Rows others(input.size());
  std::iota(others.begin(), others.end(), 0);
  if (options.fields.empty()) return {input, others};
  Layout layout;
  std::set<std::string> names;
  for (const Selection& selection : options.fields) {
    require_once(names, selection.rename.empty() ? selection.name : selection.rename);
    const size_t index = input.index(selection.name);
    Field field = input[index];
    rename_and_resize(field, selection);
    layout.add(std::move(field), index);
    std::erase(others, index);
  }
  if (!options.keep_others) return layout;
  std::ranges::stable_sort(others, [&](size_t one, size_t two) {
    return compare_utf16(input[one].name, input[two].name) < 0;
  });
  for (const size_t index : others) layout.add(input[index], index);
  return layout;
}

Layout remove_fields(const std::vector<std::string>& names, const Layout& layout) {
  std::set<size_t> removed;
  for (const std::string& name : names) removed.insert(layout.fields.index(name));
  Layout rest;
  for (size_t i = 0; i < layout.sources.size(); ++i) {
    if (!removed.contains(i)) rest.add(layout.fields[i], layout.sources[i]);
  }
  return rest;
}

void overlay(Format& format, const Format& change, bool kettle) {
  for (const auto text : {&Format::mask, &Format::decimal, &Format::grouping, &Format::currency,
                          &Format::charset, &Format::locale, &Format::zone}) {
    // Kettle resets the locale and zone of a changed field, and its leniency too.
    const bool resets = kettle && (text == &Format::locale || text == &Format::zone);
    if (resets || !(change.*text).empty()) format.*text = change.*text;
  }
  format.lenient_date = change.lenient_date || (!kettle && format.lenient_date);
  format.lenient_number = change.lenient_number || (!kettle && format.lenient_number);
}

Field with_type(const Field& old, Type type, const Scope& scope) {
  if (type == old.type) return old;
  const bool kettle = scope.conventions().kettle;
  Field field = make_field(old.name, type, scope.conventions());
  field.origin = scope.name();
  if (!kettle || scope.variables().is_on(
                     "KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS")) {
    return field;
  }
  // Kettle keeps the old mask, even where it means nothing to the new type.
  field.format = old.format;
  field.format.currency.clear();
  field.format.pad = false;
  field.ordering = old.ordering;
  field.ordering.descending = false;
  return field;
}

/// What happens to the values of one output field.
struct Conversion {
  size_t index = 0;
  std::shared_ptr<const Converter> lazy;
  std::optional<Converter> retype;

  Column apply(Column column, Rejections& rejections) const {
    if (lazy && column.type() == Type::String) column = lazy->convert(column, rejections);
    return retype ? retype->convert(column, rejections) : column;
  }
};

Conversion change_field(const Change& change, Schema& fields, size_t index, const Scope& scope) {
  const bool kettle = scope.conventions().kettle;
  Field old = fields[index];
  Field field = with_type(old, type_or(change.type, old.type), scope);
  overlay(old.format, change.format, kettle);
  overlay(field.format, change.format, kettle);
  rename_and_resize(field, change);
  const std::string wanted = field.name;
  for (int suffix = 1; fields.find(field.name).value_or(index) != index; ++suffix) {
    field.name = message("{}_{}", wanted, suffix);
  }

  Conversion conversion{index};
  if (field.type != old.type) conversion.retype.emplace(old, field.type, scope.conventions());
  if (conversion.retype || change.storage == Storage::Normal) {
    conversion.lazy = old.lazy;
    // A Number prints differently in Kettle for ever having been lazy: see TextPrinter.
    field.lazy = field.type == Type::Number ? old.lazy : nullptr;
  }
  fields.replace(index, std::move(field));
  return conversion;
}

struct Plan {
  SchemaPtr output;
  Rows sources;
  std::vector<Conversion> conversions;

  void operator()(const Batch& batch, Output& out) const {
    std::vector<Column> columns;
    columns.reserve(sources.size());
    for (const size_t source : sources) columns.push_back(batch.stored()[source]);
    std::map<size_t, Rejection> first_in_row;
    for (const Conversion& conversion : conversions) {
      Rejections found;
      columns[conversion.index] = conversion.apply(columns[conversion.index], found);
      for (Rejection& rejection : found) {
        rejection.field = (*output)[conversion.index].name;
        rejection.code = "SELECT001";
        first_in_row.emplace(rejection.row, rejection);
      }
    }
    Rejections rejections;
    for (auto& [row, rejection] : first_in_row) rejections.push_back(std::move(rejection));
    out.emit_except(Batch(output, std::move(columns), batch.rows()), batch, rejections);
  }
};

Bound bind(const SelectOptions& options, BindContext& context) {
  if (options.fields.empty() && options.remove.empty() && options.change.empty()) {
    throw Error("bad_option", "there is no field to select, remove or change");
  }
  const Layout layout = remove_fields(options.remove, select_fields(options, *context.input()));
  Schema fields = layout.fields;
  std::vector<Conversion> conversions;
  std::set<std::string> changed;
  for (const Change& change : options.change) {
    require_once(changed, to_lower(change.name));
    conversions.push_back(change_field(change, fields, layout.fields.index(change.name), context));
  }
  const SchemaPtr output = share(std::move(fields));
  return map_batches(output, Plan{output, layout.sources, std::move(conversions)});
}

void describe(StepSpec<SelectOptions>& step) {
  step.name = "select";
  step.kettle = "SelectValues";
  step.family = "Fields";
  step.summary = "Keeps, drops, reorders and renames fields, and changes their types and formats.";
  step.example =
      "- select:\n    fields: [id, {name: hiredate, rename: hired}]\n"
      "    change: {name: hired, type: date, format: dd/MM/yyyy}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
