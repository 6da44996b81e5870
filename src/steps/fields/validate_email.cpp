#include "files/regex.h"
#include "steps/fields/edits.h"
#include "values/unicode.h"

namespace decant {
namespace {

struct EmailOptions {
  std::string field;
  Text as = "valid";
  Text reason;
  bool as_text = false;
  Text valid_text;
  Text invalid_text;
};

void declare(EmailOptions& values, Options& options) {
  options.input_field(values.field, "field").xml("emailfield").required().help("The address.");
  options.text(values.as, "as")
      .xml("resultfieldname")
      .help("The new field that says whether it is well formed.");
  options.text(values.reason, "reason")
      .xml("errorsFieldName")
      .help("A new field that says what is wrong.");
  options.flag(values.as_text, "as_text")
      .xml("ResultAsString")
      .help("The result is one of the next two texts, not a Boolean.");
  options.text(values.valid_text, "valid_text").xml("emailValideMsg").help("For a good address.");
  options.text(values.invalid_text, "invalid_text").xml("emailNotValideMsg").help("For a bad one.");
  options.unsupported("smtpCheck", "asking mail servers whether an address exists");
  options.passes_over("timeout|defaultSMTP|emailSender|defaultSMTPField|isdynamicDefaultSMTP");
}

/// RFC 822's words, then a domain of several labels whose last is letters, or an IPv4 address.
files::Regex address_pattern() {
  const std::string letter = R"([^\s\p{Cntrl}()<>@,;:'\\".\[\]])";
  const std::string word = message(R"((?:(?:{}|')++|"[^"]*+"))", letter);
  const std::string octet = R"((?:25[0-5]|2[0-4]\d|[01]?\d?\d))";
  return files::Regex(
      message(R"(\s*{0}(?:\.{0})*@(?:(?:{1}++\.)+[a-zA-Z]{{2,}}\s*|\[(?:{2}\.){{3}}{2}\]))", word,
              letter, octet));
}

Bound bind(const EmailOptions& options, BindContext& context) {
  Edits edits(context);
  const TextSource source = edits.text(options.field);
  const Type type = options.as_text ? Type::String : Type::Boolean;
  const size_t target = edits.add(context.resolve(options.as), type, options.as_text ? 100 : -1);
  std::optional<size_t> reason;
  if (!context.resolve(options.reason).empty())
    reason = edits.add(context.resolve(options.reason), Type::String, 100);
  const Value good = options.as_text ? Value::of_text(context.resolve(options.valid_text))
                                     : Value::of_boolean(true);
  const Value bad = options.as_text ? Value::of_text(context.resolve(options.invalid_text))
                                    : Value::of_boolean(false);
  edits.then([=, pattern = address_pattern()](Draft& draft) {
    const Column addresses = source.current(draft);
    ColumnBuilder verdicts(type, addresses.size());
    ColumnBuilder reasons(Type::String, addresses.size());
    for (size_t row = 0; row < addresses.size(); ++row) {
      const std::string_view address = addresses.text(row);
      const bool valid = is_ascii(address) && pattern.matches(address);
      verdicts.append(valid ? good : bad);
      if (valid) {
        reasons.append_null();
      } else {
        reasons.append_text(address.empty() ? "Email address is empty!"
                                            : message("Malformed address {}!", address));
      }
    }
    draft.set(target, verdicts.finish());
    if (reason) draft.set(*reason, reasons.finish());
  });
  return edits.finish("MailValidator001");
}

void describe(StepSpec<EmailOptions>& step) {
  step.name = "validate_email";
  step.kettle = "MailValidator";
  step.family = "Fields";
  step.summary = "Says whether an email address is well formed. It asks no server.";
  step.example = "- validate_email: {field: email, as: email_ok}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
