#include <openssl/rand.h>

#include <charconv>

#include "steps/fields/edits.h"
#include "steps/fields/hex.h"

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

struct Draw {
  uint64_t word;
  std::array<char, 20> bytes;
};

std::string uuid_of(Draw draw) {
  draw.bytes[6] = static_cast<char>((draw.bytes[6] & 0x0F) | 0x40);
  draw.bytes[8] = static_cast<char>((draw.bytes[8] & 0x3F) | 0x80);
  std::string text = to_hex({draw.bytes.data(), 16});
  for (const size_t place : {8, 13, 18, 23}) text.insert(place, 1, '-');
  return text;
}

Column random_column(Kind kind, size_t rows) {
  std::vector<Draw> draws(rows);
  if (RAND_bytes_ex(nullptr, reinterpret_cast<unsigned char*>(draws.data()), rows * sizeof(Draw),
                    0) != 1) {
    throw Error("no_randomness", "the system gives no random numbers");
  }
  ColumnBuilder out(type_of(kind), rows);
  for (Draw& draw : draws) {
    char* const room = draw.bytes.data();
    if (kind == Kind::Number) {
      out.append_number(static_cast<double>(draw.word >> 11) * 0x1p-53);
    } else if (kind == Kind::Integer) {
      out.append_integer(static_cast<int32_t>(draw.word));
    } else if (kind == Kind::String) {
      out.append_text(
          {room, std::to_chars(room, room + draw.bytes.size(), draw.word >> 1, 32).ptr});
    } else if (kind == Kind::Uuid || kind == Kind::Uuid4) {
      out.append_text(uuid_of(draw));
    } else {
      out.append_text(to_hex({room, kind == Kind::Hex32 ? 16U : 20U}));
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
