#include "steps/json/json_lists.h"

#include <algorithm>

namespace decant {
namespace {

using files::JsonKind;
using files::JsonValue;

/// While an array streams, rows are made as soon as every list has this many values.
constexpr size_t kValuesToHold = 4096;

}  // namespace

JsonLists::JsonLists(const std::vector<DocumentField>& fields, bool ignore_missing,
                     bool missing_is_null, const Scope& scope)
    : ignore_missing_(ignore_missing), missing_is_null_(missing_is_null) {
  std::vector<files::JsonPath::Split> splits;
  for (const DocumentField& field : fields) {
    lists_.push_back({resolve_json_path(field.path, scope), json_path_of(field, scope)});
    const auto split = lists_.back().path.split();
    if (split && split->rest && (splits.empty() || split->keys == splits[0].keys)) {
      splits.push_back(*split);
    }
  }
  if (splits.empty() || splits.size() < lists_.size()) return;
  array_ = splits[0].keys;
  for (size_t i = 0; i < lists_.size(); ++i) lists_[i].path = splits[i].rest.value();
}

void JsonLists::start() {
  for (List& list : lists_) {
    list.values.truncate(0);
    list.bare.clear();
    list.lines.clear();
    list.total = 0;
    list.has_value = false;
  }
}

void JsonLists::gather(JsonValue value, int64_t line) {
  for (List& list : lists_) {
    found_.clear();
    list.path.select(value, missing_is_null_, found_);
    for (const JsonValue match : found_.values) {
      if (match.is(JsonKind::Null)) {
        list.values.append_null();
      } else if (match.is(JsonKind::String)) {
        list.values.append_text(match.text());
      } else {
        print_json(match, files::JsonStyle::Java, list.values.characters());
        list.values.end_text();
      }
      list.bare.push_back(match.is(JsonKind::Number));
      list.lines.push_back(line);
      list.has_value = list.has_value || !match.is(JsonKind::Null);
      ++list.total;
    }
  }
}

void JsonLists::check_lengths(const DocumentRows& rows) const {
  const List* previous = nullptr;
  for (size_t i = 0; i < lists_.size(); ++i) {
    const List& list = lists_[i];
    if (previous != nullptr && list.total > 0 && list.total != previous->total) {
      throw Error("bad_path", "{} matches {}, but {} matches {}", list.text,
                  counted(list.total, "value"), previous->text, with_commas(previous->total))
          .field(rows.field(i).name)
          .help("all paths must match as many; read an inner array with a second step");
    }
    if (!list.has_value && !ignore_missing_) {
      throw Error("bad_path", "the document has no value at {}", list.text)
          .field(rows.field(i).name)
          .help("correct the path, or let the step ignore missing paths");
    }
    if (list.total > 0) previous = &list;
  }
}

void JsonLists::add_rows(size_t count, DocumentRows& rows) {
  std::vector<Column> columns;
  columns.reserve(lists_.size());
  for (List& list : lists_) columns.push_back(list.values.finish());
  const List& longest = *std::ranges::max_element(lists_, {}, &List::total);
  for (size_t row = 0; row < count; ++row) {
    bool has_value = false;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (row >= columns[i].size() || columns[i].is_null(row)) continue;
      rows.set(i, columns[i].text(row), lists_[i].bare[row]);
      has_value = true;
    }
    // Kettle drops a row of NULLs, unless it is the only one.
    if (has_value || longest.total == 1) rows.end_row(longest.lines[row]);
  }
  for (size_t i = 0; i < lists_.size(); ++i) {
    List& list = lists_[i];
    const auto used = static_cast<std::ptrdiff_t>(std::min(count, columns[i].size()));
    for (size_t row = used; row < columns[i].size(); ++row) list.values.append(columns[i], row);
    list.bare.erase(list.bare.begin(), list.bare.begin() + used);
    list.lines.erase(list.lines.begin(), list.lines.begin() + used);
  }
}

void JsonLists::end(DocumentRows& rows) {
  check_lengths(rows);
  const auto longest = std::ranges::max_element(lists_, {}, &List::total);
  if (longest == lists_.end() || longest->total == 0) return rows.end_row(0);
  add_rows(longest->values.size(), rows);
}

void JsonLists::read(files::JsonReader& reader, DocumentRows& rows) {
  const auto visit = [&](JsonValue item) {
    gather(item, reader.value_line());
    const auto held = [](const List& list) { return list.values.size(); };
    const size_t ready = held(*std::ranges::min_element(lists_, {}, held));
    if (ready >= kValuesToHold) add_rows(ready, rows);
  };
  do {
    start();
    if (reader.has_value() && array_) {
      reader.read_items(*array_, files::JsonReader::Objects::Members, visit);
    } else if (reader.has_value()) {
      const JsonValue document = reader.read_value();
      gather(document, reader.value_line());
    }
    end(rows);
  } while (reader.has_value());
}

}  // namespace decant
