#include "steps/json/json_records.h"

namespace decant {

using files::JsonKind;
using files::JsonPath;
using files::JsonValue;

std::string resolve_json_path(const Text& path, const Scope& scope) {
  std::vector<std::string> parts = split(path.raw, "$[");
  for (std::string& part : parts) part = scope.resolve(part);
  return join(parts, "$[");
}

JsonPath json_path_of(const DocumentField& field, const Scope& scope) {
  try {
    if (field.path.empty()) return JsonPath::of_key(scope.resolve(field.name));
    return JsonPath(resolve_json_path(field.path, scope));
  } catch (Error& error) {
    throw error.field(field.name.raw);
  }
}

JsonRecords::JsonRecords(const std::vector<DocumentField>& fields, const Text& records,
                         bool ignore_missing, const Scope& scope)
    : records_text_(records.empty() ? "$" : resolve_json_path(records, scope)),
      records_(records_text_),
      split_(records_.split()),
      ignore_missing_(ignore_missing) {
  for (const DocumentField& field : fields) paths_.push_back(json_path_of(field, scope));
  constexpr size_t kFewestWorthAnIndex = 32;
  is_plain_key_.resize(fields.size());
  for (size_t i = 0; i < fields.size() && fields.size() >= kFewestWorthAnIndex; ++i) {
    is_plain_key_[i] = fields[i].path.empty();
    if (is_plain_key_[i]) fields_by_key_.emplace(scope.resolve(fields[i].name), i);
  }
}

void JsonRecords::find_members(JsonValue record) {
  members_.assign(paths_.size(), std::nullopt);
  if (!record.is(JsonKind::Object)) return;
  for (const JsonValue member : record) {
    const auto [first, end] = fields_by_key_.equal_range(member.key());
    for (auto each = first; each != end; ++each) members_[each->second] = member;
  }
}

void JsonRecords::set(size_t field, JsonValue value, DocumentRows& rows) {
  if (value.is(JsonKind::Null)) return;
  if (value.is_scalar()) return rows.set(field, value.text(), !value.is(JsonKind::String));
  printed_.clear();
  print_json(value, files::JsonStyle::Plain, printed_);
  rows.set(field, printed_.view());
}

void JsonRecords::add_row(JsonValue record, int64_t line, DocumentRows& rows) {
  if (paths_.empty() && record.is(JsonKind::Object)) {
    for (const JsonValue member : record) {
      const size_t field = rows.field_for(member.key(), member.key());
      if (!rows.is_set(field)) set(field, member, rows);
    }
  } else if (paths_.empty() && !record.is(JsonKind::Null)) {
    set(rows.field_for("value", "value"), record, rows);
  }
  if (!fields_by_key_.empty()) find_members(record);
  for (size_t field = 0; field < paths_.size(); ++field) {
    if (is_plain_key_[field]) {
      if (const std::optional<JsonValue>& member = members_[field]) set(field, *member, rows);
      continue;
    }
    found_values_.clear();
    paths_[field].select(record, false, found_values_);
    const std::vector<JsonValue>& values = found_values_.values;
    if (values.size() > 1) {
      return rows.reject_row(
          Error("bad_path", "the path matches {} in one record", counted(values.size(), "value"))
              .field(rows.field(field).name)
              .help("for a row each, name their array in \"records\"; or pick one, as with [0]"),
          line);
    }
    if (!values.empty()) set(field, values.front(), rows);
  }
  rows.end_row(line);
}

bool JsonRecords::read_within(const JsonPath& path, JsonValue value, int64_t line,
                              DocumentRows& rows) {
  found_records_.clear();
  path.select(value, false, found_records_);
  // A path that ends at an array means its items, unless it ends in a wildcard.
  const bool opens_arrays = !records_text_.ends_with("*]") && !records_text_.ends_with('*');
  for (const JsonValue found : found_records_.values) {
    if (found.is(JsonKind::Array) && opens_arrays) {
      for (const JsonValue item : found) add_row(item, line, rows);
    } else if (!found.is(JsonKind::Null) || !opens_arrays) {
      add_row(found, line, rows);
    }
  }
  return !found_records_.values.empty();
}

void JsonRecords::check_found(bool found, int64_t line) const {
  // A filter may well match nothing.
  if (found || ignore_missing_ || records_text_.find("[?") != std::string::npos) return;
  throw Error("bad_path", "the document has nothing at {}", quoted_value(records_text_))
      .at({.line = line})
      .help(R"(correct "records", or set "ignore_missing: true")");
}

void JsonRecords::read(JsonValue document, int64_t line, DocumentRows& rows) {
  check_found(read_within(records_, document, line, rows), line);
}

void JsonRecords::read(files::JsonReader& reader, DocumentRows& rows) {
  using Objects = files::JsonReader::Objects;
  while (reader.has_value()) {
    if (!split_) {
      const JsonValue document = reader.read_value();
      read(document, reader.value_line(), rows);
      continue;
    }
    bool has_items = false;
    bool has_records = false;
    const auto visit = [&](JsonValue item) {
      if (!split_->rest) return add_row(item, reader.value_line(), rows);
      has_items = true;
      has_records = read_within(*split_->rest, item, reader.value_line(), rows) || has_records;
    };
    const bool found =
        reader.read_items(split_->keys, split_->rest ? Objects::Members : Objects::Whole, visit);
    check_found(found && has_items == has_records, reader.value_line());
  }
}

}  // namespace decant
