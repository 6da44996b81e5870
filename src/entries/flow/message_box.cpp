#include "sdk/entry.h"

namespace decant {
namespace {

struct MessageOptions {
  Text message;
  Text title;
};

void declare(MessageOptions& box, Options& options) {
  options.text(box.message, "message").xml("bodymessage").role(Role::LongText).help("The text.");
  options.text(box.title, "title").xml("titremessage").help("Stands before it.");
}

void run(const MessageOptions& options, EntryContext& context, Result& result) {
  const std::string title = context.resolve(options.title);
  const Log log = title.empty() ? context.log() : context.log().about(title);
  log.basic(context.resolve(options.message));
  result.success = true;
}

void describe(EntrySpec<MessageOptions>& entry) {
  entry.name = "message_box";
  entry.kettle = "MSGBOX_INFO";
  entry.family = "Jobs";
  entry.summary = "Logs the text of Kettle's message box, and waits for nobody.";
  entry.example = "- message_box: {title: Load, message: All done.}";
  entry.keeps_errors = true;
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
