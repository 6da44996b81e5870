#include <map>

#include "base/kettle_password.h"
#include "files/walk.h"
#include "sdk/mail_options.h"
#include "steps/row_action.h"

namespace decant {
namespace {

struct SendOptions {
  MailOptions mail;
  Text path;
  Text matching;
  bool subfolders = false;
  std::string path_field;
  std::string pattern_field;
  bool uses_path_field = true;
  std::string content_field;
  std::string content_name_field;
  bool uses_content = true;
  std::string zip_name_field;
  bool uses_zip_name_field = true;
  Text zip_above;
};

void declare(SendOptions& send, Options& options) {
  declare_mail(send.mail, true, options);
  options.text(send.path, "attach")
      .xml("sourcefilefoldername")
      .role(Role::Path)
      .help("A file to attach, or a folder of them. This is a path, not a field.");
  options.text(send.matching, "matching")
      .xml("sourcewildcard")
      .help("In that folder, a regular expression that a file's whole name must match.");
  options.flag(send.subfolders, "subfolders")
      .xml("include_subfolders")
      .help("Searches the folders inside too.");
  options.input_field(send.path_field, "attach_field")
      .xml("dynamicFieldname")
      .help("Holds the path instead.");
  options.input_field(send.pattern_field, "pattern_field")
      .xml("dynamicWildcard")
      .help("Holds the regular expression for that.");
  options.flag(send.uses_path_field, "use_attach_field")
      .xml("isFilenameDynamic")
      .help("False leaves `attach_field` unused.");
  options.input_field(send.content_field, "content_field")
      .xml("attachContentField")
      .help("Holds the attachment itself instead.");
  options.input_field(send.content_name_field, "content_name_field")
      .xml("attachContentFileNameField")
      .help("Holds its name.");
  options.flag(send.uses_content, "use_content_field")
      .xml("attachContentFromField")
      .help("False leaves `content_field` unused.");
  options.input_field(send.zip_name_field, "zip_name_field")
      .xml("dynamicZipFilename")
      .help("Holds the archive's name.");
  options.flag(send.uses_zip_name_field, "use_zip_name_field")
      .xml("zipFilenameDynamic")
      .help("False leaves `zip_name_field` unused.");
  options.text(send.zip_above, "zip_above_mb")
      .xml("zip_limit_size")
      .help("Zips the files only when they are larger than this.");
  options.passes_over("include_files");
}

class Mailer {
 public:
  Mailer(const SendOptions& options, const BindContext& context)
      : options_(options),
        content_(options.uses_content ? options.content_field : "", context),
        content_name_(content_.is_chosen() ? options.content_name_field : "", context),
        path_(options.uses_path_field && !content_.is_chosen() ? options.path_field : "", context),
        pattern_(path_.is_chosen() ? options.pattern_field : "", context),
        zip_name_(options.uses_zip_name_field ? options.zip_name_field : "", context),
        zip_above_mb_(context.resolve_integer(options.zip_above, 0, "the size to zip above")) {
    MailOptions& mail = options_.mail;
    if (content_.is_chosen()) FieldText::required(options.content_name_field, "a name", context);
    FieldText::required(mail.to.raw, "the recipient", context);
    FieldText::required(mail.from.raw, "the sender", context);
    FieldText::required(mail.server.raw, "the server", context);
    if (!mail.logs_in) mail.user = mail.password = {};
    // Kettle stores even the name of the password's field in disguise.
    if (mail.password.raw.starts_with("Encrypted ")) {
      mail.password = reveal_password(mail.password.raw);
    }
    for (const Text* name :
         {&mail.to, &mail.cc, &mail.bcc, &mail.from, &mail.from_name, &mail.reply_to, &mail.subject,
          &mail.text, &mail.server, &mail.port, &mail.user, &mail.password, &mail.contact_person,
          &mail.contact_phone}) {
      fields_.emplace(name->raw, FieldText(context.resolve(*name), context));
    }
  }

  std::vector<Value> operator()(const Batch& batch, size_t row, StepContext& context) {
    const MailOptions& mail = options_.mail;
    const MailValues value = [&](const Text& name) {
      const std::string text = fields_.at(name.raw).of(batch, row);
      return &name == &mail.password ? context.resolve(text) : text;
    };
    send_mail(mail, value, mail_date_lines(mail, context) + mail_contact_lines(mail, value),
              attachments(batch, row, context), context);
    if (!has_sent_) context.cannot_undo("sent mail, first to " + value(mail.to));
    has_sent_ = true;
    return {};
  }

 private:
  std::vector<net::Attachment> attachments(const Batch& batch, size_t row,
                                           StepContext& context) const {
    if (content_.is_chosen()) return {{content_name_.of(batch, row), content_.of(batch, row)}};
    const bool by_row = path_.is_chosen();
    const std::string path =
        by_row ? context.local_path(path_.of(batch, row)) : context.path(options_.path);
    if (path.empty()) return {};
    refuse_unpublished(path, context);
    // Kettle sends the mail without it.
    if (context.conventions().kettle && !files::find_info(path)) {
      context.log().warn(message("the mail goes without {}, which is not there", path));
      return {};
    }
    const std::string matching =
        by_row ? pattern_.of(batch, row) : context.resolve(options_.matching);
    const auto found = files::files_at(files::existing_info(path), matching, {options_.subfolders});
    for (const files::Found& file : found) refuse_unpublished(file.path, context);
    double megabytes = 0;
    for (const files::Found& file : found) megabytes += static_cast<double>(file.size) / (1 << 20);
    std::optional<std::string> zip_name;
    if (options_.mail.zip &&
        (zip_above_mb_ <= 0 || megabytes > static_cast<double>(zip_above_mb_))) {
      zip_name = zip_name_.is_chosen() ? zip_name_.of(batch, row)
                                       : context.resolve(options_.mail.zip_name);
    }
    return attachments_of({found.begin(), found.end()}, zip_name, context);
  }

  SendOptions options_;
  FieldText content_;
  FieldText content_name_;
  FieldText path_;
  FieldText pattern_;
  FieldText zip_name_;
  int64_t zip_above_mb_;
  /// By the name that an option gives.
  std::map<std::string, FieldText> fields_;
  bool has_sent_ = false;
};

Bound bind(const SendOptions& options, BindContext& context) {
  return act_on_each_row(context, {}, "MAIL001", Mailer(options, context));
}

void describe(StepSpec<SendOptions>& step) {
  step.name = "mail";
  step.kettle = "Mail";
  step.family = "Services";
  step.summary =
      "Sends a mail for each row. Every option from `to` to `contact_phone` names the field that "
      "holds its value.";
  step.example = "- mail: {to: email, from: sender, server: smtp, subject: title, text: letter}";
  step.side_effects = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
