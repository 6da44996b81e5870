#include "steps/fields/edits.h"

#include <algorithm>

namespace decant {

Draft::Draft(const Batch& input, size_t fields, bool has_error_hop, Output& out)
    : input_(input), changed_(fields), has_error_hop_(has_error_hop), out_(out) {}

void Draft::reject(Rejection rejection) {
  rejections_.push_back(std::move(rejection));
  if (!has_error_hop_) out_.reject(input_, rejections_);
}

Column Draft::column(size_t index) const {
  return changed_[index] ? *changed_[index] : input_.column(index);
}

void Draft::reject(size_t row, const Error& error, const std::string& field) {
  std::vector<std::string> words = error.diagnostic().notes;
  words.insert(words.begin(), error.what());
  reject(
      {.row = row, .message = join(words, ", "), .field = field, .help = error.diagnostic().help});
}

void Draft::emit(const SchemaPtr& fields, const std::string& code) {
  std::vector<Column> columns;
  columns.reserve(changed_.size());
  for (size_t i = 0; i < changed_.size(); ++i) {
    columns.push_back(changed_[i] ? *changed_[i] : input_.stored()[i]);
  }
  std::ranges::stable_sort(rejections_, {}, &Rejection::row);
  const auto repeated = std::ranges::unique(rejections_, {}, &Rejection::row);
  rejections_.erase(repeated.begin(), repeated.end());
  for (Rejection& rejection : rejections_) rejection.code = code;
  out_.emit_except(Batch(fields, std::move(columns), rows()), input_, rejections_);
}

TextSource Edits::text(std::string_view name) const {
  const size_t index = (context_.conventions().kettle ? *context_.input() : fields_).index(name);
  return {index, fields_[index].name, TextPrinter(fields_[index], context_.conventions())};
}

TextSource Edits::string(std::string_view name) const {
  TextSource source = text(name);
  const Type type = fields_[source.index].type;
  if (type == Type::String) return source;
  throw Error("bad_type", "\"{}\" has the type {}, and this step takes Strings", name,
              type_name(type))
      .help("change its type in an earlier step");
}

size_t Edits::add(Field field) {
  if (field.name.empty()) throw Error("missing_option", "a new field has no name");
  field.origin = context_.name();
  return fields_.add(std::move(field));
}

size_t Edits::add(std::string name, Type type, int length) {
  Field field = make_field(std::move(name), type, context_.conventions());
  if (length >= 0 && context_.conventions().kettle) field.format.length = length;
  return add(std::move(field));
}

size_t Edits::overwrite(size_t index, Field field) {
  field.lazy = nullptr;
  fields_.replace(index, std::move(field));
  return index;
}

size_t Edits::add_or_overwrite(std::string name, const TextSource& source, int length) {
  return name.empty() ? overwrite(source.index) : add(std::move(name), Type::String, length);
}

Bound Edits::finish(std::string error_code) {
  const SchemaPtr output = share(std::move(fields_));
  return map_batches(output,
                     [output, edits = std::move(edits_), code = std::move(error_code),
                      has_error_hop = context_.has_error_hop()](const Batch& batch, Output& out) {
                       Draft draft(batch, output->size(), has_error_hop, out);
                       for (const Edit& edit : edits) edit(draft);
                       draft.emit(output, code);
                     });
}

}  // namespace decant
