#include "files/table/type_profile.h"

#include <algorithm>
#include <charconv>

#include "base/number_text.h"
#include "files/regex.h"
#include "files/table/number_spelling.h"
#include "values/decimal.h"
#include "values/digits.h"
#include "values/iso_8601.h"

namespace decant::files {
namespace {

using Kind = StoredType::Kind;

constexpr size_t kDigitsOfInteger = 18;
/// Also the most that SQLite holds in a numeric column.
constexpr size_t kDigitsOfDouble = 15;
constexpr size_t kDigitsOfWideDecimal = 38;
constexpr int kMicros = 6;
/// A column is text for good after this many values of no type, if they are most of it.
constexpr size_t kEnoughText = 100;

/// Whether a double holds the number: it prints as it was written, to as many digits.
bool fits_double(const std::string& plain, const NumberSpelling& spelling) {
  const auto value = read_whole<double>(plain);
  if (!value || spelling.whole_digits + spelling.scale <= kDigitsOfDouble) return value.has_value();
  DigitBuffer digits;
  const auto shortest =
      Decimal::parse({digits.begin(), std::to_chars(digits.begin(), digits.end(), *value).ptr});
  const auto written = Decimal::parse(plain);
  return shortest && written && shortest->compare(*written) == 0;
}

/// Like "31/12/2020", "1.2.20 10:00", "2020/1/2", "02-Jan-2020" or "Jan 2, 2020".
bool looks_like_date(std::string_view text) {
  static const Regex pattern(
      R"((?i)(\d{1,4}([-/.])\d\d?\2\d{1,4}|(\d\d?[-. ]+)?)"
      R"((jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]+(\d\d?,? )?\d{2,4})([ T].*)?)");
  return pattern.matches(text);
}

/// Like "$12.50", "12,5 %" or "3 €".
bool looks_like_amount(std::string_view text) {
  static const Regex pattern(R"(-?[$€£¥] ?-?\d[\d.,]*|-?\d[\d.,]* ?[$€£¥%])");
  return pattern.matches(text);
}

/// The values of a column that are numbers, given one decimal mark.
struct Numbers {
  char point;
  size_t count = 0;
  size_t whole_digits = 0;
  size_t scale = 0;
  bool grouped = false;
  bool is_floating = false;
  bool fits_integer = true;
  bool all_fit_double = true;
  bool all_fit_decimal = true;

  bool add(std::string_view text, bool is_json) {
    const auto number = NumberSpelling::of(text, point);
    if (!number) return false;
    // In CSV, "12E3" is more likely a code.
    if (number->has_exponent && number->scale == 0 && !is_json &&
        text.find_first_of("+-", 1) == std::string_view::npos) {
      return false;
    }
    ++count;
    whole_digits = std::max(whole_digits, number->whole_digits);
    scale = std::max(scale, number->scale);
    grouped = grouped || number->grouped;
    is_floating = is_floating || number->has_exponent;
    if (number->has_exponent || number->whole_digits + number->scale > kDigitsOfDouble) {
      add_long(plain_number(text, point), *number);
    }
    return true;
  }

  void add_long(const std::string& plain, const NumberSpelling& number) {
    all_fit_double = all_fit_double && fits_double(plain, number);
    if (fits_integer && number.whole_digits > kDigitsOfInteger) {
      fits_integer = read_whole<int64_t>(plain).has_value();
    }
    if (number.has_exponent || plain.size() > kDigitsOfWideDecimal) {
      all_fit_decimal = all_fit_decimal && Decimal::parse(plain).has_value();
    }
  }

  StoredType type(bool has_not_finite) const {
    if ((is_floating || has_not_finite) && all_fit_double) return {Kind::Double};
    if (!all_fit_decimal) return {};
    if (is_floating || has_not_finite) return {Kind::Decimal};
    if (scale == 0 && fits_integer) return {Kind::Integer, 64};
    // Later files may have larger amounts, so it takes the next common size.
    for (const size_t digits : {kDigitsOfDouble, kDigitsOfInteger, kDigitsOfWideDecimal}) {
      if (whole_digits + scale > digits) continue;
      return {Kind::Decimal, static_cast<int>(digits), static_cast<int>(scale)};
    }
    return {Kind::Decimal};
  }
};

StoredType patterned_type(const std::string& date_format) {
  if (!shows_time(date_format)) return {Kind::Date};
  const bool has_zone = date_format.find_first_of("XZz") != std::string::npos;
  return {has_zone ? Kind::Instant : Kind::Timestamp, 0, kMicros};
}

}  // namespace

class TypeProfile::Counts {
 public:
  explicit Counts(const Spellings& settings)
      : settings_(settings), is_json_(settings.marks_strings) {
    if (settings.date_format.empty()) return;
    pattern_.emplace(patterned_type(settings.date_format), TextForm{settings.date_format});
  }

  void add(const Column& texts, bool has_strings, const std::string& path,
           const std::vector<int64_t>& lines) {
    has_strings_ = has_strings_ || has_strings;
    ColumnBuilder scratch(patterned_type(settings_.date_format).type());
    for (size_t row = 0; row < texts.size() && !is_plainly_text(); ++row) {
      if (texts.is_null(row)) continue;
      const std::string_view text = is_json_ ? texts.text(row) : trim(texts.text(row));
      if (text.empty() && !is_json_) continue;
      if (++values_ == 1) example_ = quoted_value(text);
      const bool is_patterned = pattern_ && !trim(text).empty() && pattern_->append(text, scratch);
      patterned_ += is_patterned ? 1 : 0;
      if (classify(text) || is_patterned) continue;
      if (++others_ == 1)
        first_other_ = message("{} at {}:{}", quoted_value(text), path, lines[row]);
      if (date_like_ + 1 == others_ && looks_like_date(text)) ++date_like_;
      if (amounts_ + 1 == others_ && looks_like_amount(text)) ++amounts_;
    }
  }

  Finding finding(bool has_semicolons) const {
    if (values_ == 0) return {};
    if (patterned_ == values_) {
      return {patterned_type(settings_.date_format), {settings_.date_format}};
    }
    if (dates_ == values_) return {{Kind::Date}};
    if (dates_ + timestamps_ == values_) return {{Kind::Timestamp, 0, kMicros}};
    if (instants_ == values_) return {{Kind::Instant, 0, kMicros}};
    if (has_strings_) return {.doubt = doubt()};
    if (booleans_ == values_) return {{Kind::Boolean}};
    if (is_all(by_point_) || is_all(by_comma_)) return number_finding(has_semicolons);
    return {.doubt = doubt()};
  }

  TextForm form_for(StoredType type, bool has_semicolons) const {
    if (is_temporal(type.type())) return {patterned_ > 0 ? settings_.date_format : ""};
    if (!is_json_ && !settings_.decimal.empty()) return {{}, settings_.decimal[0]};
    return {{}, finding(has_semicolons).form.decimal};
  }

 private:
  bool is_plainly_text() const { return others_ > kEnoughText && 2 * others_ > values_; }
  bool is_all(const Numbers& numbers) const {
    return numbers.count > 0 && numbers.count + not_finite_ == values_;
  }

  bool classify(std::string_view text) {
    const bool has_point = by_point_.add(text, is_json_);
    const bool has_comma = !is_json_ && by_comma_.add(text, false);
    if (has_point || has_comma) return true;
    if (is_nan_or_infinity(text)) {
      ++not_finite_;
    } else if (equals_ignoring_case(text, "true") || equals_ignoring_case(text, "false")) {
      ++booleans_;
    } else {
      return classify_time(text);
    }
    return true;
  }

  bool classify_time(std::string_view text) {
    static const Zone utc;
    const auto time = parse_iso_8601(text, utc);
    // No database would keep a time that is finer than microseconds.
    if (!time || time->nanos % 1000 != 0) return false;
    const size_t clock = text.find_first_of("Tt ");
    if (clock == std::string_view::npos) {
      ++dates_;
    } else {
      ++(text.find_first_of("Zz+-", clock) == std::string_view::npos ? timestamps_ : instants_);
    }
    return true;
  }

  Finding number_finding(bool has_semicolons) const {
    const auto as = [&](const Numbers& numbers) {
      const bool is_plain = numbers.point == '.' && !numbers.grouped;
      return Finding{numbers.type(not_finite_ > 0), {{}, is_plain ? '\0' : numbers.point}};
    };
    if (is_json_) return as(by_point_);
    if (settings_.decimal == "." && is_all(by_point_)) return as(by_point_);
    if (settings_.decimal == "," && is_all(by_comma_)) return as(by_comma_);
    if (settings_.decimal.empty()) {
      // Where semicolons separate, "1.234" may well be over a thousand.
      const bool may_be_grouped = has_semicolons && is_all(by_comma_) && by_comma_.grouped;
      if (is_all(by_point_) && !by_point_.grouped && !may_be_grouped) return as(by_point_);
      if (has_semicolons && !is_all(by_point_) && by_comma_.scale > 0) return as(by_comma_);
    }
    return {.doubt = decimal_doubt()};
  }

  std::string decimal_doubt() const {
    return message("values like {} may be numbers; give their decimal mark with {}", example_,
                   settings_.has_flags ? "--decimal . or --decimal ," : "\"decimal\"");
  }

  std::string doubt() const {
    const bool flags = settings_.has_flags;
    const std::string_view date_option = flags ? "--date-format" : "\"date_format\"";
    if (others_ > 0 && date_like_ == others_) {
      return message("{} may be a date; {} gives the pattern, such as dd/MM/yyyy", first_other_,
                     date_option);
    }
    if (others_ > 0 && amounts_ == others_) return message("{} has a unit", first_other_);
    if (has_strings_ && !settings_.is_sheet) return {};
    if (has_strings_ && others_ == 0) return by_point_.grouped ? decimal_doubt() : "";
    if (2 * others_ >= values_) return {};
    if (others_ == 0) {
      return message("its values are spelled in several ways; see {} and {}",
                     flags ? "--decimal" : "\"decimal\"", date_option);
    }
    return message("most of its values have a type, but not {}; if that means NULL, give {}",
                   first_other_, flags ? "--null-text" : "\"null_if\"");
  }

  Spellings settings_;
  bool is_json_;
  std::optional<TextCodec> pattern_;
  bool has_strings_ = false;
  Numbers by_point_{'.'};
  Numbers by_comma_{','};
  size_t values_ = 0;
  size_t not_finite_ = 0;
  size_t booleans_ = 0;
  size_t dates_ = 0;
  size_t timestamps_ = 0;
  size_t instants_ = 0;
  size_t patterned_ = 0;
  /// Values of no type, and how many of them from the first on look like dates, or like amounts.
  size_t others_ = 0;
  size_t date_like_ = 0;
  size_t amounts_ = 0;
  std::string example_;
  std::string first_other_;
};

TypeProfile::TypeProfile(const Spellings& spellings)
    : counts_(std::make_unique<Counts>(spellings)) {}
TypeProfile::TypeProfile(TypeProfile&& other) noexcept = default;
TypeProfile::~TypeProfile() = default;

void TypeProfile::add(const Column& texts, bool has_strings, const std::string& path,
                      const std::vector<int64_t>& lines) {
  counts_->add(texts, has_strings, path, lines);
}

Finding TypeProfile::finding(bool has_semicolons) const { return counts_->finding(has_semicolons); }

TextForm TypeProfile::form_for(StoredType type, bool has_semicolons) const {
  return counts_->form_for(type, has_semicolons);
}

bool Finding::could_be_value(const std::string& name) const {
  ColumnBuilder scratch(type.type());
  return !name.empty() && (is_digit(name[0]) || name[0] == '-') &&
         TextCodec(type, form).append(name, scratch);
}

}  // namespace decant::files
