#include "expr/java/member.h"

#include <algorithm>

#include "files/regex.h"
#include "values/date_pattern.h"
#include "values/number_pattern.h"

namespace decant::expr::java {
namespace {

// What it costs to pass an argument, in the order of Java's search for an overload.
constexpr int kAsObject = 50;
constexpr int kBoxing = 100;
constexpr int kVariadic = 1000;

struct Parameter {
  std::string spelling;
  JavaType type;

  bool takes_null() const { return type.kind == Kind::Object || spelling.ends_with('?'); }
};

struct Overload {
  bool is_static = false;
  bool is_field = false;
  bool is_variadic = false;
  std::string owner;
  std::string name;
  std::vector<Parameter> parameters;
  JavaType result;
  Datum (*call)(const Arguments&) = nullptr;
};

Overload read_signature(std::string_view text, const Member& member) {
  Overload overload{.is_static = text.starts_with("static "), .call = member.call};
  const std::vector<std::string> words = split(text, " ");
  const std::string& use = words[words.size() - 2];
  const size_t opening = use.find('(');
  const size_t dot = use.rfind('.', opening);
  overload.owner = use.substr(0, dot);
  overload.name = use.substr(dot + 1, opening - dot - 1);
  overload.result = find_type(words.back()).value();
  overload.is_field = opening == std::string::npos;
  if (overload.is_field || use.ends_with("()")) return overload;
  for (const std::string& spelling :
       split(use.substr(opening + 1, use.size() - opening - 2), ",")) {
    overload.is_variadic = spelling == "Object...";
    if (!overload.is_variadic)
      overload.parameters.push_back(
          {spelling, find_type(spelling).value_or(JavaType{Kind::String})});
  }
  return overload;
}

const std::vector<Overload>& overloads() {
  static const std::vector<Overload> all = [] {
    std::vector<Overload> list;
    for (const auto family :
         {string_members, number_members, decimal_members, date_members, library_members}) {
      for (const Member& member : family()) {
        for (const std::string& signature : split(member.signatures, "|"))
          list.push_back(read_signature(signature, member));
      }
    }
    return list;
  }();
  return all;
}

std::optional<int> cost_of_passing(JavaType from, JavaType to) {
  if (from == to || from.kind == Kind::Unknown) return 0;
  if (to.is_primitive()) {
    const bool widens = is_arithmetic(from.kind) && to.kind >= Kind::Int && from.kind < to.kind;
    if (from.kind != to.kind && !widens) return std::nullopt;
    return static_cast<int>(to.kind) - static_cast<int>(from.kind) + (from.boxed ? kBoxing : 0);
  }
  const int boxing = from.is_primitive() ? kBoxing : 0;
  if (to.kind == Kind::Object) return kAsObject + boxing;
  const bool fits = from.kind == to.kind || from.kind == Kind::Null ||
                    (from.kind == Kind::Timestamp && to.kind == Kind::Date);
  return fits ? std::optional(1 + boxing) : std::nullopt;
}

std::optional<int> cost_of_calling(const Overload& overload,
                                   std::span<const Expression> arguments) {
  const size_t wanted = overload.parameters.size();
  if (arguments.size() < wanted || (arguments.size() > wanted && !overload.is_variadic))
    return std::nullopt;
  int total = overload.is_variadic ? kVariadic : 0;
  for (size_t i = 0; i < wanted; ++i) {
    const std::optional<int> cost = cost_of_passing(arguments[i].type, overload.parameters[i].type);
    if (!cost) return std::nullopt;
    total += *cost;
  }
  return total;
}

bool belongs_to(const Overload& overload, const MemberUse& use) {
  if (overload.is_field != use.is_field) return false;
  if (!use.owner.empty()) return overload.is_static && overload.owner == use.owner;
  const JavaType type = use.arguments[0].type;
  if (type.is_primitive() || type.kind == Kind::Null) return false;
  if (type.kind == Kind::Unknown) return !overload.is_static;
  if (overload.owner == "Number")
    return (type.kind >= Kind::Byte && type.kind <= Kind::Double) || type.kind == Kind::BigDecimal;
  return overload.owner == "Object" || overload.owner == type.name() ||
         (overload.owner == "Date" && type.kind == Kind::Timestamp);
}

Error unknown_member(const MemberUse& use, std::span<const Expression> arguments) {
  std::vector<std::string> types;
  for (const Expression& argument : arguments) types.push_back(argument.type.name());
  std::vector<std::string> names;
  for (const Overload& overload : overloads()) {
    if (belongs_to(overload, use) && overload.name != use.name) names.push_back(overload.name);
  }
  const std::string owner =
      use.owner.empty() ? use.arguments[0].type.name() : std::string(use.owner);
  const std::string list = use.is_field ? "" : "(" + join(types, ", ") + ")";
  if (use.name == "new")
    return {"unknown_function", "decant knows no constructor {}{}", owner, list};
  return Error("unknown_function", "decant knows no {} {}{} of {}",
               use.is_field ? "field" : "method", use.name, list, owner)
      .help(did_you_mean(use.name, names));
}

Expression passed(Expression argument, const Parameter& parameter) {
  if (parameter.type.is_primitive()) return as_primitive(std::move(argument), parameter.type.kind);
  if (!argument.value) return argument;
  const std::string& text = argument.value->text;
  if (parameter.spelling == "regex") static_cast<void>(files::Regex(text));
  if (parameter.spelling == "datemask") static_cast<void>(DatePattern(text));
  if (parameter.spelling == "numbermask") static_cast<void>(NumberPattern(text));
  return argument;
}

struct Invocation {
  const Overload* overload;
  std::vector<Expression> arguments;
  const Machine* machine;

  Datum operator()(const Row& row) const {
    std::vector<Datum> data;
    data.reserve(arguments.size());
    for (const Expression& argument : arguments) data.push_back(argument.evaluate(row));
    const size_t first = overload->is_static ? 0 : 1;
    for (size_t i = 0; i < first + overload->parameters.size(); ++i) {
      if (data[i].is_null() && (i < first || !overload->parameters[i - first].takes_null()))
        throw null_pointer(arguments[i].name);
    }
    return overload->call({data, *machine});
  }
};

}  // namespace

Expression use_member(MemberUse use, const Machine& machine) {
  const bool has_object = use.owner.empty();
  const std::span<Expression> arguments = std::span(use.arguments).subspan(has_object ? 1 : 0);
  const Overload* best = nullptr;
  int least = 0;
  for (const Overload& overload : overloads()) {
    if (overload.name != use.name || !belongs_to(overload, use)) continue;
    const std::optional<int> cost = cost_of_calling(overload, arguments);
    if (cost && (best == nullptr || *cost < least)) {
      best = &overload;
      least = *cost;
    }
  }
  if (best == nullptr) throw unknown_member(use, arguments);
  const bool is_unknown = std::ranges::any_of(use.arguments, &Expression::is_unknown);
  for (size_t i = 0; i < best->parameters.size(); ++i)
    arguments[i] = passed(std::move(arguments[i]), best->parameters[i]);
  if (is_unknown) return {{Kind::Unknown}};
  // Java lets an object stand for its class.
  if (has_object && best->is_static) use.arguments.erase(use.arguments.begin());
  int depth = 0;
  for (const Expression& argument : use.arguments) depth = std::max(depth, argument.depth);
  Expression result =
      above(depth, best->result, Invocation{best, std::move(use.arguments), &machine});
  result.name = "the result of " + best->name;
  return result;
}

}  // namespace decant::expr::java
