#include <algorithm>

#include "files/walk.h"
#include "graph/document.h"
#include "sdk/entry.h"
#include "sdk/mail_options.h"
#include "sdk/result_kinds.h"

namespace decant {
namespace {

struct SendOptions {
  MailOptions mail;
  bool attaches = true;
  std::vector<std::string> kinds;
};

void declare(SendOptions& send, Options& options) {
  declare_mail(send.mail, false, options);
  options.texts(send.kinds, "attach")
      .xml("filetypes/filetype")
      .help("The kinds of the result's files to attach: general, log, error, error_line, warning.");
  options.flag(send.attaches, "attach_files")
      .xml("include_files")
      .help("False leaves `attach` unused.");
}

ResultFile::Kind kind_named(const std::string& word, const Scope& scope) {
  for (const Choice& choice : kResultFileKinds) {
    for (const std::string& name : split(message("{}|{}", choice.yaml, choice.kettle), "|")) {
      if (equals_ignoring_case(name, word)) return static_cast<ResultFile::Kind>(choice.value);
    }
  }
  if (scope.conventions().kettle) return ResultFile::Kind::General;
  throw Error("bad_option", "{} is no kind of result file", quoted_value(word))
      .help("use general, log, error, error_line or warning");
}

std::vector<files::FileInfo> files_to_attach(const SendOptions& options, const Result& result,
                                             const Scope& scope) {
  std::vector<files::FileInfo> found;
  if (!options.attaches) return found;
  for (const ResultFile& file : result.files) {
    const auto is_its_kind = [&](const auto& word) { return kind_named(word, scope) == file.kind; };
    if (std::ranges::none_of(options.kinds, is_its_kind)) continue;
    const auto info = files::find_info(file.path);
    if (info && !info->is_folder) {
      found.push_back(*info);
    } else {
      scope.log().warn(message("the mail goes without {}, which is not a file", file.path));
    }
  }
  return found;
}

std::string job_lines(const Scope& scope) {
  return message(
      "Job:\n-----\nJobName    : {}\nDirectory  : {}\nJobEntry   : {}\n\n", scope.document().name,
      scope.variables().get("Internal.Job.Repository.Directory").value_or("/"), scope.name());
}

std::string result_lines(const Result& result) {
  std::string text = "Previous results:\n-----------------\n";
  const auto add = [&](std::string_view label, auto value) {
    text += message("{:<21}: {}\n", label, value);
  };
  add("Job entry Nr", result.entry_number);
  add("Errors", result.errors);
  add("Lines read", result.counts.read);
  add("Lines written", result.counts.written);
  add("Lines input", result.counts.input);
  add("Lines output", result.counts.output);
  add("Lines updated", result.counts.updated);
  add("Lines rejected", result.counts.rejected);
  add("Script exist status", result.exit_status);
  add("Result", result.success);
  return text + "\n";
}

void run(const SendOptions& options, EntryContext& context, Result& result) {
  const MailOptions& mail = options.mail;
  const MailValues value = [&](const Text& text) { return context.resolve(text); };
  std::string report = mail_date_lines(mail, context);
  if (!mail.only_text) report = job_lines(context) + report + result_lines(result);
  report += mail_contact_lines(mail, value);
  const auto zip_name = mail.zip ? std::optional(value(mail.zip_name)) : std::nullopt;
  send_mail(mail, value, report,
            attachments_of(files_to_attach(options, result, context), zip_name, context), context);
  context.log().basic("Sent a mail to " + value(mail.to));
  // In Kettle, a job that ends by mailing its failure has succeeded.
  if (context.conventions().kettle) result.errors = 0;
  result.success = true;
}

std::vector<Call> check(const SendOptions& options, const Scope& scope) {
  for (const std::string& word : options.kinds) kind_named(word, scope);
  return {};
}

void describe(EntrySpec<SendOptions>& entry) {
  entry.name = "mail";
  entry.kettle = "MAIL";
  entry.family = "Services in jobs";
  entry.summary = "Sends a mail, with the result's files and logs attached.";
  entry.example =
      "- mail: {to: ops@example.com, from: etl@example.com, server: smtp.example.com,\n"
      "         subject: The load failed, attach: [log]}";
  entry.side_effects = true;
  entry.keeps_errors = true;
  entry.implement(declare, run);
  entry.checked_by(check);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
