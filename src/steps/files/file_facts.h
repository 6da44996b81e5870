#pragma once

#include "files/file_system.h"
#include "files/staging.h"
#include "options/options.h"
#include "sdk/step_context.h"

namespace decant {

/// Kettle's "additional output fields": each names a field for one fact about a row's file.
struct FileFactOptions {
  Text short_name_field;
  Text extension_field;
  Text folder_field;
  Text size_field;
  Text hidden_field;
  Text modified_field;
  Text uri_field;
  Text root_uri_field;
};

void declare_file_facts(FileFactOptions& facts, Options& options);

class FileFacts {
 public:
  /// Some of Kettle's steps call the size a String.
  FileFacts(const FileFactOptions& facts, const Scope& scope, Type size_type = Type::Integer);

  void append_fields(Schema& schema) const;
  void append_columns(const files::FileInfo& file, size_t rows, std::vector<Column>& columns) const;

 private:
  enum class Kind { Name, Extension, Folder, Size, Hidden, Modified, Uri, RootUri };
  struct Fact {
    Kind kind;
    Field field;
  };

  static Value value_of(const Fact& fact, const files::FileInfo& file);

  std::vector<Fact> facts_;
};

/// `first` and the numbers after it.
Column counting_from(int64_t first, size_t rows);

/// Fills each NULL with the value above it. `last` carries that from one batch to the next.
Column with_nulls_repeated(const Column& column, Value& last, bool empty_is_null = false);

}  // namespace decant
