#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "net/link.h"

namespace decant::net {

struct Mailbox {
  std::string name;
  std::string address;
};

/// Addresses with spaces, commas or semicolons between them, each bare or as `Name <address>`.
/// Throws "bad_address".
std::vector<Mailbox> parse_mailboxes(std::string_view text);

struct Attachment {
  std::string name;
  std::string bytes;
  /// Set for an image that the HTML shows as "cid:...".
  std::string content_id;
};

struct Mail {
  Mailbox from;
  std::vector<Mailbox> to;
  std::vector<Mailbox> cc;
  std::vector<Mailbox> bcc;
  std::vector<Mailbox> reply_to;
  std::string subject;
  /// Such as Importance.
  std::vector<std::pair<std::string_view, std::string>> more_headers;
  std::string text;
  bool is_html = false;
  std::vector<Attachment> attachments;
};

/// The mail in MIME. Its texts are UTF-8, and whatever they hold, none can start another header.
std::string compose(const Mail& mail);

struct MailServer {
  enum class Security { None, StartTls, Tls };

  std::string host;
  /// 0 for the usual one: 465 for Tls, and otherwise 25.
  int64_t port = 0;
  /// A server that does not offer it gets neither the login nor the mail.
  Security security = Security::StartTls;
  Login login;
};

/// Throws unless the server takes it for every recipient.
void send_mail(const Mail& mail, const MailServer& server, const std::stop_token& stop);

}  // namespace decant::net
