#pragma once

#include "files/file_system.h"
#include "net/mail.h"
#include "options/options.h"
#include "sdk/scope.h"

namespace decant {

/// What the entry and the step that send mail share.
struct MailOptions {
  enum class Handshake { StartTls, AtOnce };
  enum class Rank { High = 1, Normal, Low };
  struct Image {
    Text path;
    Text id;
  };

  /// For the entry these are texts. For the step they name fields.
  Text to, cc, bcc, from, from_name, reply_to, subject, text, server, port, user, password;
  Text contact_person, contact_phone;

  bool logs_in = true;
  bool tls = true;
  Handshake handshake = Handshake::StartTls;
  bool html = false;
  bool only_text = true;
  bool add_date = false;
  bool zip = false;
  Text zip_name = "attachments.zip";
  std::vector<Image> images;
  bool has_priority = false;
  Rank priority = Rank::Normal;
  Rank importance = Rank::Normal;
  std::string sensitivity;
};

void declare_mail(MailOptions& mail, bool names_fields, Options& options);

/// The value of one of the options that are texts or name fields.
using MailValues = std::function<std::string(const Text&)>;

/// The closing lines of the text: the date and whom to contact, where those are asked for.
std::string mail_date_lines(const MailOptions& options, const Scope& scope);
std::string mail_contact_lines(const MailOptions& options, const MailValues& value);

/// The files as they are, or with a name in one zip archive. Throws past 256 MB.
std::vector<net::Attachment> attachments_of(const std::vector<files::FileInfo>& files,
                                            const std::optional<std::string>& zip_name,
                                            const Scope& scope);

/// The `report` is plain text that follows the mail's own.
void send_mail(const MailOptions& options, const MailValues& value, const std::string& report,
               std::vector<net::Attachment> attachments, const Scope& scope);

}  // namespace decant
