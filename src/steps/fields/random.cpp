#include "expr/random.h"

#include <charconv>

#include "steps/fields/edits.h"

namespace decant {
namespace {

enum class Kind { Number, Integer, String, Uuid, Uuid4, Hex32, Hex40 };
constexpr Choice kKinds[] = {
    {Kind::Number, "number", "random number"},    {Kind::Integer, "integer", "random integer"},
    {Kind::String, "string", "random string"},    {Kind::Uuid, "uuid", "random uuid"},
    {Kind::Uuid4, "uuid4", "random uuid4"},       {Kind::Hex32, "hex32", "random machmacmd5"},
    {Kind::Hex40, "hex40", "random machmacsha1"},
};
/// Kettle's, in the order of the kinds.
constexpr int kLengths[] = {10, 10, 13, 36, 36, 100, 100};

struct RandomField {
  std::string name;
  Kind kind = Kind::Number;
};

struct RandomOptions {
  std::vector<RandomField> fields;
};

void declare_field(RandomField& field, Options& options) {
  options.text(field.name, "name").required().help("The new field.");
  options.choice(field.kind, "type", kKinds)
      .help(
          "A number from 0 up to 1, an integer of 32 bits, up to 13 letters and digits, a UUID of "
          "version 4 (under either name), or hex digits.");
}

void declare(RandomOptions& values, Options& options) {
  options.list(values.fields, "fields", declare_field)
      .xml("fields/field")
      .help("The fields to add. Without input, the step makes one row of them.");
  options.passes_over("loadbalance");
}

Type type_of(Kind kind) {
  if (kind == Kind::Number) return Type::Number;
  return kind == Kind::Integer ? Type::Integer : Type::String;
}

Column random_column(Kind kind, size_t rows) {
  ColumnBuilder out(type_of(kind), rows);
  for (size_t row = 0; row < rows; ++row) {
    if (kind == Kind::Number) {
      out.append_number(expr::random_fraction());
    } else if (kind == Kind::Integer) {
      out.append_integer(static_cast<int32_t>(expr::random_bits()));
    } else if (kind == Kind::String) {
      std::array<char, 16> text{};
      out.append_text({text.begin(),
                       std::to_chars(text.begin(), text.end(), expr::random_bits() >> 1, 32).ptr});
    } else if (kind == Kind::Uuid || kind == Kind::Uuid4) {
      out.append_text(expr::random_uuid());
    } else {
      const std::string text = message("{:016x}{:016x}{:016x}", expr::random_bits(),
                                       expr::random_bits(), expr::random_bits());
      out.append_text(text.substr(0, kind == Kind::Hex32 ? 32 : 40));
    }
  }
  return out.finish();
}

Bound bind(const RandomOptions& options, BindContext& context) {
  Edits edits(context);
  for (const auto& [name, kind] : options.fields) {
    Field field = make_field(name, type_of(kind), context.conventions());
    if (context.conventions().kettle) {
      field.format.length = kLengths[static_cast<int>(kind)];
      if (kind == Kind::Number) field.format.precision = 5;
    }
    edits.then([kind, target = edits.add(field)](Draft& draft) {
      draft.set(target, random_column(kind, draft.rows()));
    });
  }
  Bound bound = edits.finish("");
  if (context.has_input()) return bound;
  return produce(bound.output, [map = bound.map](StepContext& running) {
    map(Batch(share({}), {}, 1), running);
  });
}

void describe(StepSpec<RandomOptions>& step) {
  step.name = "random";
  step.kettle = "RandomValue";
  step.family = "Fields";
  step.summary = "Adds random numbers, texts or UUIDs.";
  step.example = "- random:\n    - {name: id, type: uuid}";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
