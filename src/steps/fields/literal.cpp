#include "steps/fields/literal.h"

#include "values/conversion.h"

namespace decant {
namespace {

CustomOption nullable_text(std::optional<std::string>& value) {
  return {
      .read =
          [&value](const Node& node, Syntax) {
            if (!node.children.empty()) throw Error("bad_option", "\"value\" takes a single value");
            if (node.kind != Node::Kind::Null) value = node.text;
          },
      .write =
          [&value](Node& node, Syntax) {
            if (!value) return;
            node.kind = Node::Kind::Scalar;
            node.text = *value;
          },
      .json_schema = R"({"type":["string","number","boolean","null"]})",
  };
}

}  // namespace

void declare_literal_field(LiteralField& literal, Options& options) {
  options.text(literal.name, "name").required().help("The new field's name.");
  options.choice(literal.type, "type", kTypeOrNoneChoices).absent("None").help("Its type.");
  declare_format(literal.format, options, {.trim = {}});
  options.flag(literal.empty_string, "empty_string")
      .xml("set_empty_string")
      .help("Always the empty string, which Kettle's behaviour would read as NULL.");
}

void declare_literal_with_value(LiteralField& literal, Options& options) {
  declare_literal_field(literal, options);
  options.custom("value", nullable_text(literal.value))
      .xml("nullif")
      .help("Its value; NULL when left out. Kettle's behaviour resolves no variables in it.");
}

Field field_of(const LiteralField& literal, const Scope& scope) {
  Field field = make_field(literal.name, type_or(literal.type, Type::String), scope.conventions());
  field.origin = scope.name();
  // An empty mask replaces the default one too, which is what makes a length pad with zeros.
  field.format.mask = literal.format.mask;
  field.format.length = literal.format.length;
  if (field.type != Type::Integer) field.format.precision = literal.format.precision;
  field.format.decimal = literal.format.decimal;
  field.format.grouping = literal.format.grouping;
  field.format.currency = literal.format.currency;
  return field;
}

void require_type(const LiteralField& literal) {
  if (literal.type != TypeOrNone::None || literal.empty_string) return;
  throw Error("bad_option", "the field has no type").field(literal.name).help("give it a type");
}

Value value_of(const LiteralField& literal, const Field& field, const Scope& scope) {
  const Conventions& conventions = scope.conventions();
  if (literal.empty_string && field.type == Type::String) return Value::of_text("");
  if (literal.empty_string || !literal.value) return Value(field.type);
  if (conventions.kettle && literal.value->empty()) return Value(field.type);
  try {
    const std::string text = conventions.kettle ? *literal.value : scope.resolve(*literal.value);
    return TextParser(field, conventions).parse(text);
  } catch (Error& error) {
    error.field(field.name);
    throw;
  }
}

Value parse_java_literal(std::string_view text, Type type, const Conventions& conventions) {
  if (type == Type::Boolean) {
    return Value::of_boolean(equals_ignoring_case(text, "Y") || equals_ignoring_case(text, "TRUE"));
  }
  Conventions plain = conventions;
  plain.kettle = !is_numeric(type);
  plain.lenient_numbers = false;
  plain.locale = "en_US";
  return TextParser(make_field("", type, plain), plain).parse(text);
}

}  // namespace decant
