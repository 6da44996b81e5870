#include <algorithm>

#include "steps/fields/edits.h"
#include "values/unicode.h"

namespace decant {
namespace {

struct Rule {
  std::string field;
  Text from;
  Text to;
  Text as;
};

struct SubstringOptions {
  std::vector<Rule> rules;
};

void declare_rule(Rule& rule, Options& options) {
  options.input_field(rule.field, "field")
      .xml("in_stream_name")
      .injected("FIELD_IN_STREAM")
      .required()
      .help("The String to cut.");
  options.text(rule.from, "from")
      .xml("cut_from")
      .injected("CUT_FROM")
      .help("The first character to keep, counting from 0, or back from the end if negative.");
  options.text(rule.to, "to")
      .xml("cut_to")
      .injected("CUT_TO")
      .help(
          "The first character to leave out; by default none is. With Kettle's behaviour, a "
          "negative `to` is where the part starts, and `from` where it ends.");
  options.text(rule.as, "as")
      .xml("out_stream_name")
      .injected("FIELD_OUT_STREAM")
      .help("A new field for the result. By default, the field itself changes.");
}

void declare(SubstringOptions& values, Options& options) {
  options.list(values.rules, "fields", declare_rule)
      .xml("fields/field")
      .help("The fields, each with its part.");
}

struct Span {
  int64_t from = 0;
  int64_t to = 0;
};

/// Nothing stands for NULL. Bounds of a kind that Kettle does not expect leave the text whole.
std::optional<Span> kettle_span(Span asked, int64_t length) {
  const auto [from, to] = asked;
  if (from >= 0 && to >= 0 && (from > length || to < from)) return std::nullopt;
  if (from < 0 && to < 0 && (from < -length || from < to)) return std::nullopt;
  if (from >= 0 && to > 0) return Span{from, std::min(to, length)};
  if (from <= 0 && to < 0) return Span{std::max<int64_t>(length + to, 0), length + from};
  return Span{0, length};
}

Span plain_span(Span asked, int64_t length) {
  const auto place = [length](int64_t at) {
    return std::clamp<int64_t>(at < 0 ? length + at : at, 0, length);
  };
  return {place(asked.from), std::max(place(asked.from), place(asked.to))};
}

/// Kettle counts UTF-16 units. Otherwise a character is never cut in two.
void append_part(std::string_view text, Span asked, bool kettle, ColumnBuilder& out) {
  if (!kettle) {
    const auto length =
        std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
    const Span span = plain_span(asked, length);
    size_t start = 0;
    for (int64_t i = 0; i < span.from; ++i) next_character(text, start);
    size_t end = start;
    for (int64_t i = span.from; i < span.to; ++i) next_character(text, end);
    return out.append_text(text.substr(start, end - start));
  }
  const std::u16string units = is_ascii(text) ? u"" : to_utf16(text);
  const auto span =
      kettle_span(asked, static_cast<int64_t>(units.empty() ? text.size() : units.size()));
  if (!span) return out.append_null();
  if (units.empty()) return out.append_text(text.substr(span->from, span->to - span->from));
  out.append_text(to_utf8(std::u16string_view(units).substr(span->from, span->to - span->from)));
}

Span span_of(const Rule& rule, const Scope& scope) {
  if (!scope.conventions().kettle) {
    return {scope.resolve_integer(rule.from, 0, "\"from\""),
            scope.resolve_integer(rule.to, INT64_MAX, "\"to\"")};
  }
  return {parse_integer(scope.resolve(rule.from)).value_or(0),
          parse_integer(scope.resolve(rule.to)).value_or(0)};
}

Bound bind(const SubstringOptions& options, BindContext& context) {
  const bool kettle = context.conventions().kettle;
  Edits edits(context);
  for (const Rule& rule : options.rules) {
    const TextSource source = edits.string(rule.field);
    const size_t target = edits.add_or_overwrite(context.resolve(rule.as), source, 100);
    edits.then([=, span = span_of(rule, context)](Draft& draft) {
      const Column texts = kettle ? source.original(draft) : source.current(draft);
      draft.set(target, with_texts_changed(texts, [&](std::string_view text, ColumnBuilder& out) {
                  append_part(text, span, kettle, out);
                }));
    });
  }
  return edits.finish("StringCut001");
}

void describe(StepSpec<SubstringOptions>& step) {
  step.name = "substring";
  step.kettle = "StringCut";
  step.family = "Fields";
  step.summary = "Cuts a part out of Strings, by position.";
  step.example =
      "- substring:\n    - {field: iban, to: 2, as: country}\n    - {field: card, from: -4}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
