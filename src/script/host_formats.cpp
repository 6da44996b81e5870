#include <openssl/evp.h>
#include <openssl/rand.h>

#include <array>
#include <map>

#include "base/diagnostic.h"
#include "expr/function.h"
#include "files/regex.h"
#include "script/cells.h"
#include "script/host.h"
#include "values/conversion.h"
#include "values/date_pattern.h"
#include "values/number_pattern.h"
#include "values/unicode.h"

namespace decant::script {
namespace {

using In = std::span<const Js>;

/// Keeps what is slow to make. It starts afresh when full, since rows may supply the keys.
template <typename Made>
class Cache {
 public:
  template <typename Make>
  const Made& get(const std::string& key, const Make& make) {
    if (const auto found = made_.find(key); found != made_.end()) return found->second;
    if (made_.size() >= 1000) made_.clear();
    return made_.emplace(key, make()).first->second;
  }

 private:
  std::map<std::string, Made> made_;
};

/// A script holds a zone by its index here.
using Zones = std::vector<Zone>;

void provide_zones(Engine& js, const std::shared_ptr<Zones>& zones) {
  js.provide("openZone", [&js, zones](In in) {
    zones->emplace_back(js.to_text(in[0]));
    return js.number(static_cast<double>(zones->size() - 1));
  });
  const auto by_seconds = [&](const char* name, auto seconds_of) {
    js.provide(name, [&js, zones, seconds_of](In in) {
      const int64_t seconds = floor_divide(js.to_integer(in[1]), 1000);
      return js.number(1000.0 * seconds_of(zones->at(js.to_integer(in[0])), seconds));
    });
  };
  by_seconds("offsetAt", [](const Zone& zone, int64_t at) { return zone.offset_at(at); });
  by_seconds("savingAt", [](const Zone& zone, int64_t at) { return zone.saving_at(at); });
  by_seconds("offsetAtLocal", [](const Zone& zone, int64_t local) {
    return static_cast<int>(local - zone.from_local(local));
  });
  js.provide("weekRules", [&js](In in) {
    const WeekRules& rules = DateSymbols::of(js.to_text(in[0])).weeks;
    return js.list({js.number(rules.first_day), js.number(rules.minimal_days)});
  });
}

/// The arguments are a value, a mask, a locale, a zone, and whether to be lenient.
void provide_dates(Engine& js, const std::shared_ptr<Zones>& zones) {
  const auto pattern =
      [&js, zones, cache = std::make_shared<Cache<DatePattern>>()](In in) -> const DatePattern& {
    const std::string mask = js.to_text(in[1]);
    const std::string locale = js.to_text(in[2]);
    const int64_t zone = js.to_integer(in[3]);
    const bool lenient = js.to_boolean(in[4]);
    return cache->get(mask + (lenient ? "\n+" : "\n-") + std::to_string(zone) + " " + locale,
                      [&] { return DatePattern(mask, {zones->at(zone), locale, lenient}); });
  };
  js.provide("printDate", [&js, pattern](In in) {
    return js.text(pattern(in).print(Timestamp::from_millis(js.to_integer(in[0]))));
  });
  js.provide("parseDate", [&js, pattern](In in) {
    const std::optional<Timestamp> instant = pattern(in).parse(js.to_text(in[0]));
    return instant ? js.number(static_cast<double>(instant->millis())) : js.null();
  });
}

/// The arguments are a value, a mask, a locale, and the decimal, grouping and currency signs.
void provide_numbers(Engine& js) {
  const auto pattern =
      [&js, cache = std::make_shared<Cache<NumberPattern>>()](In in) -> const NumberPattern& {
    std::vector<std::string> parts;
    for (const Js& part : in.subspan(1, 5)) {
      parts.push_back(part.is_nothing() ? "" : js.to_text(part));
    }
    return cache->get(join(parts, "\n"), [&] {
      NumberSymbols symbols = NumberSymbols::of(parts[1]);
      if (!parts[2].empty()) symbols.decimal = symbols.money_decimal = parts[2];
      if (!parts[3].empty()) symbols.grouping = parts[3];
      if (!parts[4].empty()) symbols.currency = parts[4];
      return NumberPattern(parts[0], symbols);
    });
  };
  js.provide("printNumber", [&js, pattern](In in) {
    Bytes out;
    if (JS_IsString(in[0].get()) != 0) {
      pattern(in).print_decimal(js.to_text(in[0]), out);
    } else {
      pattern(in).print_number(js.to_number(in[0]), out);
    }
    return js.text(out.view());
  });
  js.provide("parseNumber", [&js, pattern](In in) {
    const std::optional<double> number = pattern(in).parse_number(js.to_text(in[0]), true);
    return number ? js.number(*number) : js.null();
  });
}

Js texts_of(Engine& js, const files::Regex::Groups& groups) {
  std::vector<Js> texts;
  for (const auto& group : groups) texts.push_back(group ? js.text(*group) : js.null());
  return js.list(std::move(texts));
}

/// Every match, as its groups and a `start` in Java's characters.
Js find_all(Engine& js, const files::Regex& regex, std::string_view text) {
  std::vector<Js> matches;
  files::Regex::Groups groups;
  size_t counted = 0;
  size_t units = 0;
  for (size_t from = 0; regex.find(text, from, groups);) {
    const std::string_view whole = groups[0].value_or("");
    const size_t start = whole.data() - text.data();
    units += java_length(text.substr(counted, start - counted));
    counted = start;
    matches.push_back(texts_of(js, groups));
    js.set(matches.back(), "start", js.number(static_cast<double>(units)));
    from = start + whole.size();
    if (!whole.empty()) continue;
    if (from == text.size()) break;
    next_character(text, from);
  }
  return js.list(std::move(matches));
}

/// The first arguments are a pattern in Java's syntax and a text.
void provide_regexes(Engine& js) {
  const auto regex = [&js, cache = std::make_shared<Cache<files::Regex>>()](In in) {
    const std::string pattern = js.to_text(in[0]);
    return cache->get(pattern, [&] { return files::Regex(pattern); });
  };
  js.provide("matchWhole", [&js, regex](In in) {
    const std::string text = js.to_text(in[1]);
    files::Regex::Groups groups;
    return regex(in).matches(text, groups) ? texts_of(js, groups) : js.null();
  });
  js.provide("findAll", [&js, regex](In in) { return find_all(js, regex(in), js.to_text(in[1])); });
  js.provide("replace", [&js, regex](In in) {
    using Replace = files::Regex::Replace;
    const Replace which = js.to_boolean(in[3]) ? Replace::First : Replace::All;
    return js.text(regex(in).replace(js.to_text(in[1]), js.to_text(in[2]), which));
  });
  js.provide("split", [&js, regex](In in) {
    const std::string text = js.to_text(in[1]);
    const auto parts = regex(in).split(text, static_cast<int>(js.to_integer(in[2])));
    return js.texts({parts.begin(), parts.end()});
  });
}

void provide_bytes(Engine& js) {
  js.provide("encode",
             [&js](In in) { return js.bytes(encode_text(js.to_text(in[0]), js.to_text(in[1]))); });
  js.provide("decode",
             [&js](In in) { return js.text(decode_text(js.to_bytes(in[0]), js.to_text(in[1]))); });
  js.provide("base64", [&js](In in) { return js.text(to_base64(js.to_bytes(in[0]))); });
  js.provide("randomBytes", [&js](In in) {
    std::string bytes(js.to_integer(in[0]), '\0');
    if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()),
                   static_cast<int>(bytes.size())) != 1) {
      throw Error("internal", "the system gave no random bytes");
    }
    return js.bytes(bytes);
  });
  js.provide("digest", [&js](In in) {
    const std::string name = js.to_text(in[1]);
    const std::string_view bytes = js.to_bytes(in[0]);
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    size_t size = 0;
    if (EVP_Q_digest(nullptr, name.c_str(), nullptr, bytes.data(), bytes.size(), digest.data(),
                     &size) == 0) {
      throw Error("bad_value", "there is no digest called {}", quoted_value(name));
    }
    return js.bytes({reinterpret_cast<const char*>(digest.data()), size});
  });
}

/// The arguments are a field, a cell of its type, and the name of another type.
void provide_conversion(Engine& js, const Host& host) {
  js.provide("convertCell", [&js, &host, cache = std::make_shared<Cache<Converter>>()](In in) {
    const std::string type = js.to_text(in[2]);
    const Converter& converter = cache->get(type + js.to_text(js.get(in[0], "key")), [&] {
      return Converter(field_of(js, in[0]), parse_type(type).value_or(Type::String),
                       host.conventions);
    });
    ColumnBuilder column(converter.from().type);
    append_cell(js, in[1], column);
    return cell_of(js, converter.convert(column.finish()), 0);
  });
}

/// A function of the Calculator from text to text, by its name in YAML.
void provide_calculator(Engine& js, const Host& host) {
  js.provide("calculate", [&js, &host, cache = std::make_shared<Cache<expr::Kernel>>()](In in) {
    const std::string name = js.to_text(in[0]);
    const expr::Kernel& kernel = cache->get(name, [&] {
      const Field argument;
      return std::ranges::find(expr::functions(), name, &expr::Function::name)
          ->bind({{&argument, 1}, Type::String, host.conventions, host.variables()});
    });
    const Column column = Column::repeat(Value::of_text(js.to_text(in[1])), 1);
    return js.text(kernel.run({&column, 1}).text(0));
  });
}

/// Calls a function of runtime/arguments.js, whose row is `data`. In JavaScript, passing on any
/// number of arguments takes longer than most of those functions do.
JSValue call_guarded(JSContext* context, JSValue /*self*/, int count, JSValue* values,
                     int /*magic*/, JSValue* data) {
  enum Part { kRefuse, kFewest, kMost, kGuarded, kIfNull, kBody };
  if (count < JS_VALUE_GET_INT(data[kFewest]) || count > JS_VALUE_GET_INT(data[kMost])) {
    return JS_Call(context, data[kRefuse], JS_UNDEFINED, count, values);
  }
  for (int i = 0; i < std::min(count, JS_VALUE_GET_INT(data[kGuarded])); ++i) {
    if (JS_IsNull(values[i]) != 0) return JS_DupValue(context, data[kIfNull]);
    if (JS_IsUndefined(values[i]) != 0) return JS_UNDEFINED;
  }
  return JS_Call(context, data[kBody], JS_UNDEFINED, count, values);
}

void provide_guards(Engine& js) {
  js.provide("guarded", [&js](In in) {
    std::array<JSValue, 6> data{};
    for (size_t i = 0; i < data.size(); ++i) data[i] = in[i].get();
    return js.own(JS_NewCFunctionData(js.context(), call_guarded, 0, 0, data.size(), data.data()));
  });
}

}  // namespace

void provide_formats(Engine& engine, const Host& host) {
  const Conventions& conventions = host.conventions;
  engine.provide_value("kettle", engine.boolean(conventions.kettle));
  engine.provide_value("emptyIsNull", engine.boolean(conventions.empty_is_null));
  engine.provide_value("zone", engine.text(conventions.zone));
  engine.provide_value("locale", engine.text(conventions.locale));
  engine.provide_value("charset", engine.text(conventions.charset));
  const auto zones = std::make_shared<Zones>();
  provide_guards(engine);
  provide_zones(engine, zones);
  provide_dates(engine, zones);
  provide_numbers(engine);
  provide_regexes(engine);
  provide_bytes(engine);
  provide_conversion(engine, host);
  provide_calculator(engine, host);
}

}  // namespace decant::script
