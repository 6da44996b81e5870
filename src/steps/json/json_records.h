#pragma once

#include <unordered_map>

#include "files/json/json_path.h"
#include "files/json/json_reader.h"
#include "steps/documents/document_rows.h"

namespace decant {

/// Makes a row of each record of a JSON document. A field's path starts from the record, and
/// without a list each key is a field.
class JsonRecords {
 public:
  JsonRecords(const std::vector<DocumentField>& fields, const Text& records, bool ignore_missing,
              const Scope& scope);

  /// Reads all the values of a reader.
  void read(files::JsonReader& reader, DocumentRows& rows);
  /// The same for a value that is in memory.
  void read(files::JsonValue document, int64_t line, DocumentRows& rows);

 private:
  bool read_within(const files::JsonPath& path, files::JsonValue value, int64_t line,
                   DocumentRows& rows);
  void add_row(files::JsonValue record, int64_t line, DocumentRows& rows);
  void find_members(files::JsonValue record);
  void set(size_t field, files::JsonValue value, DocumentRows& rows);
  void check_found(bool found, int64_t line) const;

  std::string records_text_;
  files::JsonPath records_;
  std::optional<files::JsonPath::Split> split_;
  bool ignore_missing_;
  std::vector<files::JsonPath> paths_;
  struct KeyHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  /// In a long list, the fields that are plain keys, so that a record is gone through once for all.
  std::unordered_multimap<std::string, size_t, KeyHash, std::equal_to<>> fields_by_key_;
  std::vector<bool> is_plain_key_;
  std::vector<std::optional<files::JsonValue>> members_;
  files::JsonPath::Matches found_records_;
  files::JsonPath::Matches found_values_;
  Bytes printed_;
};

/// Resolves variables, but leaves `$[0]` alone, which elsewhere is a character's code.
std::string resolve_json_path(const Text& path, const Scope& scope);
/// A field's path, or without one the key that is its name.
files::JsonPath json_path_of(const DocumentField& field, const Scope& scope);

}  // namespace decant
