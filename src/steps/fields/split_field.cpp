#include <algorithm>

#include "steps/fields/text_part.h"

namespace decant {
namespace {

struct Part {
  TextPartOptions value;
  std::string prefix;
  bool remove_prefix = true;
};

struct SplitFieldOptions {
  std::string field;
  Text separator = ",";
  Text quote;
  std::vector<Part> parts;
};

void declare_part(Part& part, Options& options) {
  declare_text_part(part.value, options);
  options.text(part.prefix, "prefix")
      .xml("id")
      .injected("ID")
      .help(
          "Takes the first part that starts with this, wherever it is. If the first field has "
          "none, all go by position.");
  options.flag(part.remove_prefix, "remove_prefix")
      .xml("idrem")
      .injected("REMOVE_ID")
      .help("Leaves the prefix out of the value.");
}

void declare(SplitFieldOptions& values, Options& options) {
  options.input_field(values.field, "field")
      .xml("splitfield")
      .injected("FIELD_TO_SPLIT")
      .required()
      .help("The String to split. The new fields take its place.");
  options.text(values.separator, "separator")
      .xml("delimiter")
      .injected("DELIMITER")
      .help("What stands between the parts.");
  options.text(values.quote, "quote")
      .xml("enclosure")
      .injected("ENCLOSURE")
      .help(
          "What stands around a part that holds a separator. Kettle's behaviour leaves it in the "
          "value.");
  options.list(values.parts, "into", declare_part)
      .xml("fields/field")
      .help("A field for each part. Further parts are dropped.");
}

struct Splitter {
  TextSource source;
  std::string separator;
  std::string quote;
  bool kettle = false;
  bool empty_is_null = false;
  bool removes_quotes = false;
  std::vector<Part> parts;
  std::vector<TextPartReader> readers;

  /// An open quote hides separators.
  size_t end_of_piece(std::string_view text) const {
    size_t end = text.find(separator);
    size_t opening = quote.empty() ? std::string::npos : text.substr(0, end).find(quote);
    while (opening != std::string::npos) {
      const size_t closing = text.find(quote, opening + quote.size());
      if (closing == std::string::npos) return closing;
      end = text.find(separator, closing + quote.size());
      opening = text.substr(0, end).find(quote, closing + quote.size());
    }
    return end;
  }

  void split(std::string_view text, std::vector<std::string_view>& pieces) const {
    for (size_t end = 0; !separator.empty() && (end = end_of_piece(text)) != std::string::npos;) {
      pieces.push_back(text.substr(0, end));
      text.remove_prefix(end + separator.size());
    }
    pieces.push_back(text);
    while (kettle && !pieces.empty() && pieces.back().empty()) pieces.pop_back();
  }

  std::string_view unquoted(std::string_view piece, std::string& room) const {
    const size_t first = piece.find(quote);
    const size_t last = piece.rfind(quote);
    if (first == std::string::npos || last < first + quote.size()) return piece;
    room = piece;
    room.erase(last, quote.size()).erase(first, quote.size());
    if (!kettle) room = replace_all(room, quote + quote, quote);
    return room;
  }

  std::optional<std::string_view> piece_for(size_t index,
                                            const std::vector<std::string_view>& pieces,
                                            std::string& room) const {
    const bool by_prefix = !parts.front().prefix.empty();
    for (size_t i = by_prefix ? 0 : index; i < pieces.size(); ++i) {
      std::string_view piece = removes_quotes ? unquoted(pieces[i], room) : pieces[i];
      if (by_prefix && !piece.starts_with(parts[index].prefix)) continue;
      if (by_prefix && parts[index].remove_prefix) piece.remove_prefix(parts[index].prefix.size());
      if (piece.empty() && empty_is_null) break;
      return piece;
    }
    return std::nullopt;
  }

  void operator()(Draft& draft) const {
    const Column texts = source.original(draft);
    std::vector<ColumnBuilder> columns;
    columns.reserve(readers.size());
    for (const TextPartReader& reader : readers)
      columns.emplace_back(reader.field().type, texts.size());
    std::vector<std::string_view> pieces;
    std::string room;
    for (size_t row = 0; row < texts.size(); ++row) {
      pieces.clear();
      if (!texts.is_null(row)) split(texts.text(row), pieces);
      for (size_t i = 0; i < readers.size(); ++i)
        readers[i].append(piece_for(i, pieces, room), columns[i], draft);
    }
    for (size_t i = 0; i < columns.size(); ++i) draft.set(source.index + i, columns[i].finish());
    const std::vector<Column>& stored = draft.input().stored();
    for (size_t i = source.index + 1; i < stored.size(); ++i)
      draft.set(i + columns.size() - 1, stored[i]);
  }
};

/// A new field whose name is taken, by a later field too, gets another.
SchemaPtr output_of(const Schema& input, const Splitter& splitter) {
  const auto place = static_cast<ptrdiff_t>(splitter.source.index);
  std::vector<Field> fields = input.fields();
  fields.erase(fields.begin() + place);
  Schema named(fields);
  for (const TextPartReader& reader : splitter.readers) named.add(reader.field());
  fields.insert(fields.begin() + place, named.begin() + std::ssize(fields), named.end());
  return share(Schema(std::move(fields)));
}

Bound bind(const SplitFieldOptions& options, BindContext& context) {
  const Conventions& conventions = context.conventions();
  Splitter splitter{Edits(context).string(options.field), context.resolve(options.separator),
                    context.resolve(options.quote), conventions.kettle, conventions.empty_is_null};
  if (options.parts.empty()) {
    // A template for metadata injection is saved so.
    if (conventions.kettle) return Edits(context).finish("");
    throw Error("missing_option", "the step has no fields to split into").help("set \"into\"");
  }
  splitter.removes_quotes =
      !splitter.quote.empty() &&
      (!conventions.kettle || context.variables().is_on("KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE"));
  splitter.parts = options.parts;
  for (const Part& part : options.parts) splitter.readers.emplace_back(part.value, context);
  const SchemaPtr output = output_of(*context.input(), splitter);
  return map_batches(output, [output, splitter, has_error_hop = context.has_error_hop()](
                                 const Batch& batch, Output& out) {
    Draft draft(batch, output->size(), has_error_hop, out);
    splitter(draft);
    draft.emit(output, "");
  });
}

void describe(StepSpec<SplitFieldOptions>& step) {
  step.name = "split_field";
  step.kettle = "FieldSplitter";
  step.family = "Fields";
  step.summary = "Splits a String into several fields at a separator.";
  step.example =
      "- split_field:\n    field: size\n    separator: x\n    into: [{name: width, type: integer}, "
      "{name: height, type: integer}]";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
