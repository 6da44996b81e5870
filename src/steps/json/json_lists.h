#pragma once

#include "steps/json/json_records.h"

namespace decant {

/// Makes rows as Kettle does: each field's path gives a list of values from the whole document,
/// and row n has the nth of each.
class JsonLists {
 public:
  JsonLists(const std::vector<DocumentField>& fields, bool ignore_missing, bool missing_is_null,
            const Scope& scope);

  /// Reads all the values of a reader. Without one, it reads an empty document.
  void read(files::JsonReader& reader, DocumentRows& rows);

 private:
  struct List {
    std::string text;
    files::JsonPath path;
    /// The values that are not in a row yet.
    ColumnBuilder values{Type::String};
    std::vector<bool> bare;
    std::vector<int64_t> lines;
    size_t total = 0;
    bool has_value = false;
  };

  void start();
  void gather(files::JsonValue value, int64_t line);
  void check_lengths(const DocumentRows& rows) const;
  void add_rows(size_t count, DocumentRows& rows);
  void end(DocumentRows& rows);

  bool ignore_missing_;
  bool missing_is_null_;
  std::vector<List> lists_;
  /// Where all paths go through one array, its keys. Each path then starts from an item.
  std::optional<std::vector<std::string>> array_;
  files::JsonPath::Matches found_;
};

}  // namespace decant
