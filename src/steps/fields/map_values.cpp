#include <map>

#include "expr/java_text.h"
#include "steps/fields/replacement.h"
#include "steps/number_key.h"
#include "steps/rows/keys.h"
#include "values/conversion.h"
#include "values/unicode.h"

namespace decant {
namespace {

struct Pair {
  std::string from;
  std::string to;
};

struct MapValuesOptions {
  std::string field;
  std::vector<Pair> pairs;
  std::string otherwise;
  std::string as;
};

void declare_pair(Pair& pair, Options& options) {
  options.text(pair.from, "from")
      .xml("source_value")
      .injected("SOURCE")
      .help("A value, as text. Without one, NULL and the empty string.");
  options.text(pair.to, "to")
      .xml("target_value")
      .injected("TARGET")
      .help("What it becomes. Without one, NULL.");
}

void declare(MapValuesOptions& values, Options& options) {
  options.input_field(values.field, "field")
      .xml("field_to_use")
      .injected("FIELDNAME")
      .required()
      .help("The field to look at.");
  options.list(values.pairs, "values", declare_pair)
      .xml("fields/field")
      .help("What each value becomes.");
  options.text(values.otherwise, "default")
      .xml("non_match_default")
      .injected("NON_MATCH_DEFAULT")
      .help(
          "What any other value becomes, but not NULL or the empty string. Without it, the field "
          "keeps its value, and a new field is NULL.");
  options.text(values.as, "as")
      .xml("target_field")
      .injected("TARGET_FIELDNAME")
      .help("A new String for the result. By default, the field itself changes.");
}

struct Mapper {
  size_t source = 0;
  size_t target = 0;
  Type type = Type::String;
  expr::ToText to_text;
  /// In its place for numbers, which match by value. To Kettle 1.5 is not 1.50.
  std::optional<KeyEncoder> by_value;
  std::map<std::string, Replacement, std::less<>> pairs;
  std::optional<Replacement> otherwise;

  void operator()(Draft& draft) const {
    const Column values = draft.column(source);
    const Column texts = by_value ? by_value->encode({&values, 1}, values.size()) : to_text(values);
    ColumnBuilder out(type, values.size());
    for (size_t row = 0; row < values.size(); ++row) {
      if (const auto found = pairs.find(texts.text(row)); found != pairs.end()) {
        found->second.append_to(out, draft);
      } else if (otherwise && !values.is_null(row) && !texts.text(row).empty()) {
        otherwise->append_to(out, draft);
      } else if (source == target) {
        out.append(values, row);
      } else {
        out.append_null();
      }
    }
    draft.set(target, out.finish());
  }
};

int longest_result(const MapValuesOptions& options) {
  size_t longest = java_length(options.otherwise);
  for (const Pair& pair : options.pairs) longest = std::max(longest, java_length(pair.to));
  return longest == 0 ? -1 : static_cast<int>(longest);
}

MapValuesOptions resolved(MapValuesOptions options, const Scope& scope) {
  for (Pair& pair : options.pairs) pair = {scope.resolve(pair.from), scope.resolve(pair.to)};
  options.otherwise = scope.resolve(options.otherwise);
  return options;
}

std::string key_of(const std::string& text, const Field& field, const Mapper& mapper,
                   const Conventions& conventions) {
  return mapper.by_value ? number_key(text, field, *mapper.by_value, conventions) : text;
}

Bound bind(const MapValuesOptions& written, BindContext& context) {
  const Conventions& conventions = context.conventions();
  const MapValuesOptions options = conventions.kettle ? written : resolved(written, context);
  Edits edits(context);
  Mapper mapper{context.input()->index(options.field)};
  const Field source = edits.fields()[mapper.source];
  mapper.to_text = expr::compatible_text(source, conventions);
  if (is_numeric(source.type) && !conventions.kettle)
    mapper.by_value = exact_key_encoder({source}, conventions);
  mapper.target = options.as.empty() ? edits.overwrite(mapper.source)
                                     : edits.add(options.as, Type::String, longest_result(options));
  mapper.type = edits.fields()[mapper.target].type;
  const auto result = [&](const std::string& text) {
    return Replacement(text, "", {options.field, mapper.type},
                       text.empty() ? Conventions{.kettle = true} : conventions);
  };
  for (const Pair& pair : options.pairs) {
    const std::string key = key_of(pair.from, source, mapper, conventions);
    if (mapper.pairs.contains(key) && (pair.from.empty() || !conventions.kettle)) {
      throw Error("bad_option", "{} is mapped twice", quoted_value(pair.from));
    }
    mapper.pairs.insert_or_assign(key, result(pair.to));
  }
  if (!options.otherwise.empty()) mapper.otherwise = result(options.otherwise);
  edits.then(std::move(mapper));
  return edits.finish("");
}

void describe(StepSpec<MapValuesOptions>& step) {
  step.name = "map_values";
  step.kettle = "ValueMapper";
  step.family = "Fields";
  step.summary = "Translates a field's values by a list.";
  step.example =
      "- map_values:\n    field: sex\n    values: [{from: F, to: female}, {from: M, to: male}]\n"
      "    default: unknown";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
