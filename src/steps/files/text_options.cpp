#include "steps/files/text_options.h"

#include <algorithm>
#include <climits>

namespace decant {

files::Compression compression_of(files::Compression chosen, const std::string& path,
                                  const Conventions& conventions) {
  if (chosen != files::Compression::ByName) return chosen;
  return conventions.kettle ? files::Compression::None : files::compression_by_name(path);
}

files::Charset charset_of(const Text& encoding, const Scope& scope) {
  const std::string name = scope.resolve(encoding);
  return files::Charset(name.empty() ? scope.conventions().charset : name);
}

files::TextField InputFieldOptions::resolved(const Scope& scope) const {
  return {
      {.name = name, .type = type_or(type, Type::String), .format = format, .origin = scope.name()},
      null_text,
      default_text};
}

files::TextField InputFieldOptions::resolved(const Scope& scope, const Text& encoding,
                                             bool lazy) const {
  files::TextField text = resolved(scope);
  Field& field = text.field;
  field.format.charset = scope.resolve(encoding);
  if (lazy && (field.type != Type::String || field.format.trim != Trim::None)) {
    const Field stored{field.name, Type::String, field.format};
    field.lazy = std::make_shared<Converter>(stored, field.type, scope.conventions());
  }
  return text;
}

void declare_input_field(InputFieldOptions& field, Options& options) {
  options.text(field.name, "name").required().help("The field's name.");
  options.choice(field.type, "type", kTypeOrNoneChoices).help("What its text is read as.");
  declare_format(field.format, options);
}

CustomOption switched_count(int& count, std::string_view flag_tag, std::string_view count_tag) {
  const auto read = [&count, flag_tag, count_tag](const Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      const int64_t written = parse_integer(node.text_at(count_tag)).value_or(1);
      count = node.flag_at(flag_tag) ? std::clamp<int64_t>(written, 0, INT_MAX) : 0;
      return;
    }
    const std::string word = to_lower(node.text);
    auto number = parse_integer(word);
    if (word == "true" || word == "yes") number = 1;
    if (word == "false" || word == "no") number = 0;
    if (!number || *number < 0 || *number > INT_MAX) {
      throw Error("bad_option", "\"{}\" takes a number of lines, true or false, not {}", node.name,
                  quoted_value(node.text));
    }
    count = static_cast<int>(*number);
  };
  const auto write = [&count, flag_tag, count_tag](Node& node, Syntax syntax) {
    if (syntax == Syntax::Yaml) {
      node = Node::scalar(node.name, std::to_string(count));
    } else {
      node.add_at(flag_tag, count > 0 ? "Y" : "N");
      node.add_at(count_tag, std::to_string(std::max(count, 1)));
    }
  };
  return {read, write, R"({"type": ["integer", "boolean"]})"};
}

void require_kettle_behaviour(bool is_set, std::string_view key, const Scope& scope) {
  if (!is_set || scope.conventions().kettle) return;
  throw Error("bad_option", "\"{}\" is one of Kettle's rules", key)
      .help("remove it, or put \"behaviour: kettle\" at the top of the file");
}

void check_separator(const files::Dialect& dialect) {
  const std::string& separator = dialect.separator;
  if (separator.empty() || separator.find_first_of("\r\n") != std::string::npos ||
      separator == dialect.quote) {
    throw Error("bad_option", "{} cannot be the separator", quoted_value(separator))
        .help("give one that is not empty, not the quote, and no line end");
  }
}

std::string kettle_type(const Field& field) {
  const Format& format = field.format;
  const std::string_view name = type_name(field.type);
  if (format.length <= 0 || !(is_numeric(field.type) || field.type == Type::String)) {
    return std::string(name);
  }
  const bool has_fraction = is_numeric(field.type) && field.type != Type::Integer;
  if (!has_fraction || format.precision <= 0) return message("{}({})", name, format.length);
  return message("{}({}, {})", name, format.length, format.precision);
}

Error missing_header() {
  return Error("bad_header", "the file is empty, where a header was expected")
      .help("check that it was written to its end");
}

void DoubtfulText::look_at(const files::Header& header, bool trims, const std::string& path,
                           const Log& log) {
  if (!header.is_spaced() || trims || std::exchange(saw_spaces_, true)) return;
  log.warn(
      message("{} has spaces after its separators, which strings keep; \"trim: both\" on a field "
              "drops them",
              path));
}

void DoubtfulText::look_at(const files::TextRows& rows, const std::string& path, const Log& log) {
  if (!rows.first_empty_row || std::exchange(saw_empty_row_, true)) return;
  log.warn(message(
      "{}:{} is an empty row, which is read as NULLs; \"skip_empty_rows: true\" drops such rows",
      path, rows.lines[*rows.first_empty_row]));
}

std::string whole_text(const std::string& path, const files::Charset& charset) {
  files::TextSource source(files::open_compressed(path, files::Compression::None), charset);
  Bytes text;
  while (source.append_to(text, files::kBlockBytes) > 0) {
    if (text.size() <= files::kLongestRecord) continue;
    throw Error("too_large", "the file is larger than {} MB", files::kLongestRecord >> 20);
  }
  if (!files::is_utf8(text.view()) || text.view().find('\0') != std::string_view::npos) {
    throw Error("bad_encoding", "the file is not {} text", source.charset().name())
        .help("set \"encoding\" to the file's character set, such as windows-1252");
  }
  return std::string(text.view());
}

void keep_first_of_each_row(Rejections& rejections) {
  std::ranges::stable_sort(rejections, {}, &Rejection::row);
  rejections.erase(std::ranges::unique(rejections, {}, &Rejection::row).begin(), rejections.end());
}

void emit_rows(const Batch& batch, const Rejections& rejections, StepContext& context) {
  auto next = rejections.begin();
  for (size_t first = 0; first < batch.rows(); first += context.batch_rows()) {
    const Batch part = batch.slice(first, std::min(context.batch_rows(), batch.rows() - first));
    Rejections within;
    for (; next != rejections.end() && next->row < first + part.rows(); ++next) {
      within.push_back(*next);
      within.back().row -= first;
    }
    context.emit_except(part, part, within);
  }
}

std::vector<std::string> file_names_in(const Batch& batch, size_t index,
                                       const Conventions& conventions) {
  const Column texts = TextPrinter(batch.field(index), conventions).print(batch.column(index));
  std::vector<std::string> names;
  names.reserve(texts.size());
  for (size_t row = 0; row < texts.size(); ++row) {
    if (texts.text(row).empty()) {
      throw Error("bad_value", "a row has no file name").field(batch.field(index).name);
    }
    names.emplace_back(texts.text(row));
  }
  return names;
}

}  // namespace decant
