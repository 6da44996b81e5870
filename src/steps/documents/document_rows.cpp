#include "steps/documents/document_rows.h"

#include <algorithm>
#include <numeric>

#include "base/cancellation.h"

namespace decant {
namespace {

constexpr size_t kMostFields = 10'000;
/// An input row of this size is shared with each row that it gives, where a smaller one is copied.
constexpr size_t kSharedRowBytes = size_t{32} << 10;

Conventions without_locale(Conventions conventions) {
  conventions.locale = "en_US";
  conventions.default_masks = {};
  return conventions;
}

}  // namespace

DocumentRows::DocumentRows(const DocumentOptions& document, DocumentHabits habits,
                           BindContext& context)
    : habits_(habits),
      inference_options_(document.inference),
      kettle_(context.conventions().kettle),
      lists_fields_(kettle_ || !document.fields.empty()),
      has_source_field_(!document.field.empty()),
      kettle_error_field_(habits.as_json_input ? document.field : ""),
      limit_(context.resolve_integer(document.limit, 0, "the limit")),
      facts_(document, context) {
  const Schema& input = *context.input();
  std::vector<Field> passed;
  for (size_t i = 0; has_source_field_ && i < input.size(); ++i) {
    if (document.remove_field && input.find(document.field) == i) continue;
    passed_.push_back(i);
    passed.push_back(input[i]);
  }
  passed_fields_ = share(Schema(std::move(passed)));
  for (const DocumentField& listed : document.fields) add_listed(listed, context);
  const bool infers = !lists_fields_ || std::ranges::any_of(cells_, &Cells::is_inferred);
  inference_options_.check(!infers);
  own_fields_ = own_fields();
  if (infers) {
    using Source = FieldInference::Source;
    inference_.emplace(inference_options_, habits.is_typed ? Source::Typed : Source::Text);
  } else {
    output_ = after_passed(*own_fields_);
  }
}

void DocumentRows::add_listed(const DocumentField& listed, const Scope& scope) {
  Cells& cells = cells_.emplace_back();
  cells.field = {.name = scope.resolve(listed.name),
                 .type = type_or(listed.type, Type::String),
                 .format = listed.format,
                 .origin = scope.name()};
  cells.trim = listed.format.trim;
  cells.repeat = listed.repeat;
  cells.is_inferred = !kettle_ && listed.type == TypeOrNone::None;
  const Format& format = listed.format;
  if (cells.is_inferred && !(format.mask + format.decimal + format.grouping).empty()) {
    throw Error("missing_option", "a field with a format needs a \"type\"").field(cells.field.name);
  }
  if (habits_.as_xml_input || habits_.ignores_masks) cells.field.format.trim = Trim::None;
  if (cells.field.type == Type::String) return;
  if (!kettle_) cells.trim = Trim::Both;
  if (cells.field.type == Type::Binary) cells.trim = format.trim;
  const Field plain{cells.field.name, cells.field.type};
  Conventions neutral = without_locale(scope.conventions());
  if (habits_.ignores_masks) neutral.kettle = false;
  cells.parser.emplace(cells.field, scope.conventions());
  if (is_numeric(plain.type) || habits_.ignores_masks) cells.bare_parser.emplace(plain, neutral);
}

SchemaPtr DocumentRows::own_fields() const {
  std::vector<Field> fields;
  fields.reserve(cells_.size());
  for (const Cells& cells : cells_) fields.push_back(cells.field);
  fields.insert(fields.end(), facts_.fields().begin(), facts_.fields().end());
  return share(Schema(std::move(fields)));
}

SchemaPtr DocumentRows::after_passed(const Schema& own) const {
  Schema schema = *passed_fields_;
  for (const Field& field : own) schema.add(field);
  return share(std::move(schema));
}

size_t DocumentRows::field_for(std::string_view key, std::string_view name) {
  if (next_guess_ < cells_.size() && cells_[next_guess_].key == key) return next_guess_++;
  auto found = by_key_.find(key);
  if (found == by_key_.end()) {
    if (cells_.size() == kMostFields) {
      throw Error("too_large", "the records have more than {}", counted(kMostFields, "field"))
          .help("list the \"fields\" to read");
    }
    found = by_key_.emplace(key, cells_.size()).first;
    Cells& cells = cells_.emplace_back();
    cells.key = key;
    cells.field = {.name = std::string(name), .origin = context_->name()};
    cells.is_inferred = true;
    while (cells.texts.size() < lines_.size()) cells.texts.append_null();
    own_fields_ = nullptr;
  }
  next_guess_ = found->second + 1;
  return found->second;
}

void DocumentRows::set(size_t index, std::string_view text, bool bare) {
  Cells& cells = cells_[index];
  cells.was_found = true;
  const std::string& null_text = inference_options_.null_text;
  if (cells.is_inferred && !null_text.empty() && text == null_text) return set_null(index);
  if (kettle_ && habits_.as_json_input && text.find_first_not_of(' ') == std::string_view::npos) {
    text = {};
  }
  if (bare) cells.bare_rows.push_back(lines_.size());
  cells.texts.append_text(trimmed(text, cells.trim));
  bytes_ += text.size();
}

void DocumentRows::end_row(int64_t line) {
  lines_.push_back(line);
  origins_.push_back(origin_.input_row);
  next_guess_ = 0;
  bytes_ += cells_.size() * sizeof(int64_t);
  for (Cells& cells : cells_) {
    if (cells.texts.size() < lines_.size()) cells.texts.append_null();
  }
  if (holds_) return;
  const bool may_be_enough = limit_ > 0 && written_ + std::ssize(lines_) >= limit_;
  if (may_be_enough || bytes_ >= kBatchBytes || lines_.size() >= context_->batch_rows()) flush();
  if (is_at_limit()) throw LimitReached{};
}

Rejection DocumentRows::rejection_of(const Error& error, size_t row, int64_t line) const {
  const Diagnostic& found = error.diagnostic();
  return {row,
          found.message,
          found.field,
          std::string(habits_.error_code),
          {origin_.name, found.location.line > 0 ? found.location.line : line},
          found.help};
}

void DocumentRows::reject_row(const Error& error, int64_t line) {
  if (!context_->has_error_hop()) throw Error(error).at({origin_.name, line});
  rejected_.try_emplace(lines_.size(), rejection_of(error, lines_.size(), line));
  end_row(line);
}

void DocumentRows::start_input(const Batch& input, StepContext& context) {
  context_ = &context;
  input_ = input;
  if (inference_) waiting_inputs_.push(input.selected(passed_fields_, passed_));
}

void DocumentRows::start_document(Origin origin, bool holds) {
  if (origin.name != origin_.name || bytes_ >= kBatchBytes) flush();
  if (limit_ > 0 && written_ + std::ssize(lines_) >= limit_) flush();
  if (is_at_limit()) throw LimitReached{};
  origin_ = std::move(origin);
  holds_ = holds;
  document_start_ = lines_.size();
}

void DocumentRows::reject_document(const Error& error) {
  lines_.resize(document_start_);
  origins_.resize(document_start_);
  rejected_.erase(rejected_.lower_bound(document_start_), rejected_.end());
  for (Cells& cells : cells_) {
    cells.texts.truncate(document_start_);
    std::erase_if(cells.bare_rows, [&](size_t row) { return row >= document_start_; });
  }
  flush();
  context_->reject(input_.slice(origin_.input_row, 1), {rejection_of(error, 0, 0)});
}

Column DocumentRows::convert(Cells& cells, const Column& texts) {
  if (!cells.parser || cells.field.type == Type::Binary) {
    if (!cells.parser) return texts;
    ColumnBuilder bytes(Type::Binary, texts.size());
    for (size_t row = 0; row < texts.size(); ++row) {
      texts.is_null(row) ? bytes.append_null() : bytes.append_text(texts.text(row));
    }
    return bytes.finish();
  }
  ColumnBuilder values(cells.field.type, texts.size());
  auto next_bare = cells.bare_rows.begin();
  for (size_t row = 0; row < texts.size(); ++row) {
    const bool is_bare = next_bare != cells.bare_rows.end() && *next_bare == row;
    if (is_bare) ++next_bare;
    const TextParser& parser = is_bare && cells.bare_parser ? *cells.bare_parser : *cells.parser;
    const std::string_view text = texts.text(row);
    const bool is_blank = trim(text).empty();
    if (!is_blank && parser.append(text, values)) continue;
    values.append_null();
    if (is_blank) continue;
    const Error error = Error("bad_value", "{}", parser.problem(text)).field(cells.field.name);
    rejected_.try_emplace(row, rejection_of(error, row, lines_[row]));
  }
  return values.finish();
}

Column DocumentRows::with_repeats(Cells& cells, const Column& values, const Column& texts) const {
  const bool is_json = kettle_ && habits_.as_json_input;
  ColumnBuilder filled(values.type(), values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    const bool lacks = is_json ? values.is_null(row) : texts.text(row).empty();
    if (rejected_.contains(row)) {
      filled.append(values, row);
      continue;
    }
    if (!lacks || cells.last.is_null()) cells.last = values.value(row);
    filled.append(cells.last);
  }
  return filled.finish();
}

/// Kettle's row ends at the field that failed.
void DocumentRows::clear_from_faults(std::vector<Column>& columns) const {
  Rows shown(lines_.size());
  std::iota(shown.begin(), shown.end(), 0);
  for (size_t i = 0; i < cells_.size(); ++i) {
    for (const auto& [row, rejection] : rejected_) {
      if (rejection.field == cells_[i].field.name) shown[row] = kNoRow;
    }
    columns[i] = columns[i].take(shown);
  }
}

void DocumentRows::reject(std::vector<Column> columns) {
  Rows rows;
  Rows origins;
  Rejections rejections;
  for (const auto& [row, rejection] : rejected_) {
    rejections.push_back(rejection);
    rejections.back().row = rows.size();
    rows.push_back(row);
    origins.push_back(origins_[row]);
    if (kettle_ && context_->has_error_hop()) rejections.back().field = kettle_error_field_;
  }
  if (kettle_ ? habits_.is_typed : has_source_field_) {
    return context_->reject(input_.take(origins), rejections);
  }
  if (kettle_) clear_from_faults(columns);
  facts_.append_columns(nullptr, 0, lines_.size(), columns);
  const Batch own = Batch(own_fields_, std::move(columns), lines_.size()).take(rows);
  const Batch passed = input_.selected(passed_fields_, passed_).take(origins);
  context_->reject(passed.extended(after_passed(*own_fields_), own.stored()), rejections);
}

void DocumentRows::flush() {
  if (lines_.empty()) return;
  throw_if_stopped(context_->stop());
  if (!own_fields_) own_fields_ = own_fields();
  std::vector<Column> texts;
  std::vector<Column> columns;
  files::RawRows seen{.lines = lines_};
  for (Cells& cells : cells_) {
    const Column& found = texts.emplace_back(cells.texts.finish());
    columns.push_back(convert(cells, found));
    if (cells.is_inferred) {
      size_t values = 0;
      for (size_t row = 0; row < found.size(); ++row) values += found.is_null(row) ? 0 : 1;
      // Names may repeat, and an inference goes by them.
      const bool repeats = own_fields_->find(cells.field.name) != texts.size() - 1 &&
                           std::ranges::count(seen.names, cells.field.name) > 0;
      seen.names.push_back(cells.field.name + (repeats ? message("_{}", texts.size()) : ""));
      seen.texts.push_back(found);
      seen.has_strings.push_back(habits_.is_typed && values > cells.bare_rows.size());
    }
    cells.bare_rows.clear();
  }
  for (size_t i = 0; i < cells_.size(); ++i) {
    if (cells_[i].repeat) columns[i] = with_repeats(cells_[i], columns[i], texts[i]);
  }

  Rows kept;
  for (size_t row = 0; row < lines_.size(); ++row) {
    if (limit_ > 0 && written_ + std::ssize(kept) >= limit_) {
      rejected_.erase(row);
    } else if (!rejected_.contains(row)) {
      kept.push_back(row);
    }
  }
  if (!rejected_.empty()) reject(columns);
  if (kept.size() < lines_.size()) {
    for (Column& column : columns) column = column.take(kept);
    for (size_t i = 0; i < kept.size(); ++i) origins_[i] = origins_[kept[i]];
    origins_.resize(kept.size());
  }
  facts_.append_columns(origin_.file ? &*origin_.file : nullptr, written_ + 1, kept.size(),
                        columns);
  written_ += std::ssize(kept);
  context_->count({.input = kept.size()});

  const Batch own(own_fields_, std::move(columns), kept.size());
  if (inference_) {
    inference_->add(seen, origin_.name);
    ColumnBuilder places(Type::Integer, origins_.size());
    for (const size_t row : origins_) places.append_integer(static_cast<int64_t>(row));
    waiting_.push(own);
    waiting_.push({share(Schema({{"row", Type::Integer}})), {places.finish()}, own.rows()});
    inputs_before_.push_back(waiting_inputs_.size());
  } else {
    emit(own, input_.selected(passed_fields_, passed_), origins_);
  }
  lines_.clear();
  origins_.clear();
  rejected_.clear();
  bytes_ = document_start_ = 0;
}

void DocumentRows::emit(const Batch& own, const Batch& input, const Rows& origins) {
  size_t origin = kNoRow;
  size_t row_bytes = 0;
  for (size_t first = 0, end = 0; first < own.rows(); first = end) {
    size_t bytes = 0;
    for (; end < own.rows() && end - first < context_->batch_rows() && bytes < kBatchBytes; ++end) {
      if (origins[end] != origin && !passed_.empty()) {
        origin = origins[end];
        row_bytes = input.slice(origin, 1).bytes();
      }
      bytes += row_bytes < kSharedRowBytes ? row_bytes : kBatchBytes;
    }
    const size_t count = end - first;
    const Batch passed =
        count == 1 ? input.slice(origins[first], 1) : input.take({&origins[first], count});
    context_->emit(passed.extended(output_, own.slice(first, count).stored()));
  }
}

void DocumentRows::emit_inferred() {
  const std::vector<files::TextField> found = inference_->fields(context_->log());
  std::vector<files::TextField> inferred(cells_.size());
  auto next = found.begin();
  for (size_t i = 0; i < cells_.size() && next != found.end(); ++i) {
    if (!cells_[i].is_inferred) continue;
    inferred[i] = *next++;
    Field& field = cells_[i].field;
    field.type = inferred[i].field.type;
    field.format.mask = inferred[i].field.format.mask;
    field.native_type = inferred[i].field.native_type;
  }
  own_fields_ = own_fields();
  output_ = after_passed(*own_fields_);
  context_->emit(Batch(output_));

  Batch input;
  size_t inputs_taken = 0;
  for (const size_t inputs_before : inputs_before_) {
    for (; inputs_taken < inputs_before; ++inputs_taken) input = waiting_inputs_.pop().value();
    const Batch own = waiting_.pop().value();
    const Column places = waiting_.pop().value().column(0);
    const size_t known = own.stored().size() - facts_.fields().size();
    std::vector<Column> columns;
    for (size_t i = 0; i < cells_.size(); ++i) {
      const Column held = i < known ? own.column(i) : Column::nulls(Type::String, own.rows());
      columns.push_back(as_inferred(held, inferred[i], context_->conventions()));
    }
    for (size_t i = known; i < own.stored().size(); ++i) columns.push_back(own.column(i));
    Rows origins(own.rows());
    for (size_t row = 0; row < own.rows(); ++row) origins[row] = places.integer(row);
    emit({own_fields_, std::move(columns), own.rows()}, input, origins);
  }
}

void DocumentRows::finish() {
  flush();
  for (const Cells& cells : cells_) {
    if (kettle_ || !lists_fields_ || cells.was_found || written_ == 0) continue;
    context_->log().warn(message("field \"{}\" has no value in any row", cells.field.name));
  }
  if (inference_) emit_inferred();
}

}  // namespace decant
