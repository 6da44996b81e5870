#include "entries/result_rows.h"

#include "values/conversion.h"

namespace decant {
namespace {

/// An index past the batch's fields gives empty texts.
void append_texts(const Batch& batch, const std::vector<size_t>& indexes,
                  const Conventions& conventions, TextRows& rows) {
  const size_t first = rows.size();
  rows.resize(first + batch.rows(), std::vector<std::string>(indexes.size()));
  for (size_t i = 0; i < indexes.size(); ++i) {
    if (indexes[i] >= batch.schema()->size()) continue;
    const TextPrinter printer(batch.field(indexes[i]), conventions);
    const Column texts = printer.print(batch.column(indexes[i]));
    for (size_t row = 0; row < batch.rows(); ++row) rows[first + row][i] = texts.text(row);
  }
}

}  // namespace

TextRows first_texts(const Result& result, size_t width, const Conventions& conventions) {
  std::vector<size_t> indexes(width);
  for (size_t i = 0; i < width; ++i) indexes[i] = i;
  TextRows texts;
  for (const Batch& batch : result.rows) append_texts(batch, indexes, conventions, texts);
  return texts;
}

TextRows named_texts(const Result& result, const std::vector<std::string>& fields,
                     const Conventions& conventions) {
  TextRows texts;
  for (const Batch& batch : result.rows) {
    if (batch.empty()) continue;
    std::vector<size_t> indexes;
    indexes.reserve(fields.size());
    for (const std::string& name : fields) {
      indexes.push_back(name.empty() ? batch.schema()->size() : batch.schema()->index(name));
    }
    append_texts(batch, indexes, conventions, texts);
  }
  return texts;
}

}  // namespace decant
