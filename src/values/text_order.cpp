#include "values/text_order.h"

#include <unicode/tblcoll.h>

#include "values/conversion.h"
#include "values/memo.h"
#include "values/unicode.h"

namespace decant {
namespace {

std::unique_ptr<icu::Collator> load_collator(const std::string& locale, int strength, bool kettle) {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::Collator> collator(icu::Collator::createInstance(locale.c_str(), status));
  if (kettle && U_SUCCESS(status)) {
    // To Java, blanks and hyphens count only as much as accents.
    icu::UnicodeString rules = static_cast<icu::RuleBasedCollator&>(*collator).getRules();
    rules += u"&[last secondary ignorable] << ' ' << '\u00A0' << '\t' << '-'";
    collator.reset(new icu::RuleBasedCollator(rules, status));
  }
  if (U_FAILURE(status)) {
    throw Error("unknown_locale", "cannot sort by the locale {}: {}", quoted_value(locale),
                u_errorName(status));
  }
  constexpr std::array kStrengths = {UCOL_PRIMARY, UCOL_SECONDARY, UCOL_TERTIARY, UCOL_IDENTICAL};
  collator->setAttribute(UCOL_STRENGTH, kStrengths[std::clamp(strength, 0, 3)], status);
  return collator;
}

}  // namespace

struct TextOrder::Collator {
  std::unique_ptr<icu::Collator> rules;
};

TextOrder::TextOrder(const Field& field, const Conventions& conventions)
    : trim_(field.format.trim),
      width_(field.format.pad ? std::max(field.format.length, 0) : 0),
      ignore_case_(field.ordering.ignore_case && !field.ordering.collate),
      plain_(trim_ == Trim::None && width_ == 0 && !ignore_case_ && !field.ordering.collate) {
  const Ordering& ordering = field.ordering;
  if (!ordering.collate || field.type != Type::String) return;
  static Memo<Collator> known;
  const std::string& locale =
      ordering.collator_locale.empty() ? conventions.locale : ordering.collator_locale;
  const int strength = ordering.collator_strength;
  collator_ = &known.get(message("{} {} {}", locale, strength, conventions.kettle), [&] {
    return Collator{load_collator(locale, strength, conventions.kettle)};
  });
}

std::string_view TextOrder::prepared(std::string_view text, Bytes& scratch) const {
  text = trimmed(text, trim_);
  if (!ignore_case_ && width_ == 0) return text;
  scratch.clear();
  if (ignore_case_) {
    for (size_t i = 0; i < text.size();) {
      append_character(fold_case(next_character(text, i)), scratch);
    }
  } else {
    scratch.append(text);
  }
  if (width_ > 0) fit_length(scratch, 0, width_);
  return scratch.view();
}

int TextOrder::compare_prepared(std::string_view left, std::string_view right) const {
  thread_local Bytes left_scratch;
  thread_local Bytes right_scratch;
  left = prepared(left, left_scratch);
  right = prepared(right, right_scratch);
  if (collator_ == nullptr) return compare_utf16(left, right);
  UErrorCode status = U_ZERO_ERROR;
  return collator_->rules->compareUTF8(left, right, status);
}

void TextOrder::append_key(std::string_view text, Bytes& out) const {
  if (!plain_) {
    thread_local Bytes scratch;
    text = prepared(text, scratch);
  }
  if (collator_ != nullptr) {
    // ICU's keys end in their only zero byte.
    const auto wide = icu::UnicodeString::fromUTF8(text);
    const int32_t size = collator_->rules->getSortKey(wide, nullptr, 0);
    collator_->rules->getSortKey(wide, reinterpret_cast<uint8_t*>(out.room(size)), size);
    return out.advance(size);
  }
  // A zero byte ends the key, so the text's own bytes 0 and 1 become 1 1 and 1 2.
  char* const start = out.room(2 * text.size() + 1);
  char* end = start;
  for (const uint8_t byte : text) {
    if (byte <= 1) *end++ = 1;
    *end++ = static_cast<char>(byte <= 1 ? byte + 1 : utf16_rank(byte));
  }
  *end++ = 0;
  out.advance(end - start);
}

}  // namespace decant
