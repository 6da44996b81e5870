#include "entries/log_choices.h"
#include "sdk/entry.h"

namespace decant {
namespace {

struct LogOptions {
  Text message;
  Text subject;
  LogLevel level = LogLevel::Basic;
};

void declare(LogOptions& log, Options& options) {
  options.text(log.message, "message").xml("logmessage").help("The text to write.");
  options.text(log.subject, "subject")
      .xml("logsubject")
      .help("Stands before it, in place of the entry's name.");
  options.choice(log.level, "level", kLogLevelChoices)
      .xml("loglevel")
      .forgiving()
      .help("The least detailed log that shows it.");
}

void run(const LogOptions& options, EntryContext& context, Result& result) {
  const std::string subject = context.resolve(options.subject);
  const Log log = subject.empty() ? context.log() : context.log().about(subject);
  if (!options.message.empty()) log.write(options.level, context.resolve(options.message));
  result.success = true;
}

void describe(EntrySpec<LogOptions>& entry) {
  entry.name = "log";
  entry.kettle = "WRITE_TO_LOG";
  entry.family = "Jobs";
  entry.summary = "Writes a message to the log. A job that ends here after a failure still fails.";
  entry.example = "- log: Loaded up to ${LAST_DAY}.";
  entry.keeps_errors = true;
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
