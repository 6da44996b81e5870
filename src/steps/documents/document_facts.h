#pragma once

#include "steps/documents/document_options.h"
#include "values/column.h"
#include "values/schema.h"

namespace decant {

/// The fields that follow a document's own: the row's number, and facts about the file.
class DocumentFacts {
 public:
  DocumentFacts(const DocumentOptions& document, const Scope& scope);

  const std::vector<Field>& fields() const { return fields_; }
  /// A column for each field. Without a file its facts are NULL.
  void append_columns(const files::FileInfo* file, int64_t first_number, size_t rows,
                      std::vector<Column>& columns) const;

 private:
  bool adds_path_;
  bool adds_number_;
  FileFacts facts_;
  std::vector<Field> fields_;
};

}  // namespace decant
