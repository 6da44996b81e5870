#include "net/mail.h"

#include "base/secrets.h"
#include "net/curl.h"

namespace decant::net {

void send_mail(const Mail& mail, const MailServer& server, const std::stop_token& stop) {
  CurlList recipients;
  for (const auto* boxes : {&mail.to, &mail.cc, &mail.bcc}) {
    for (const Mailbox& box : *boxes) recipients.add(message("<{}>", box.address));
  }
  if (recipients.get() == nullptr) throw Error("bad_address", "the mail has no recipient");
  const std::string text = compose(mail);

  using Security = MailServer::Security;
  const std::string_view scheme = server.security == Security::Tls ? "smtps" : "smtp";
  // RFC 5321 gives a server ten minutes to accept a mail.
  Curl curl({.idle_timeout = std::chrono::minutes(10)}, stop);
  curl.begin(server_url(scheme, server.host, server.port), "smtp,smtps");
  if (server.security == Security::StartTls) curl.set(CURLOPT_USE_SSL, long{CURLUSESSL_ALL});
  if (!server.login.user.empty()) {
    remember_secret(server.login.password);
    curl.set(CURLOPT_USERNAME, server.login.user);
    curl.set(CURLOPT_PASSWORD, server.login.password);
  }
  curl.set(CURLOPT_MAIL_FROM, message("<{}>", mail.from.address));
  curl.set(CURLOPT_MAIL_RCPT, recipients.get());
  curl.send_from([rest = std::string_view(text)](char* into, size_t size) mutable {
    const size_t count = rest.copy(into, size);
    rest.remove_prefix(count);
    return count;
  });
  try {
    curl.perform();
  } catch (Error& error) {
    if (curl.outcome() == CURLE_USE_SSL_FAILED) {
      error.help("if this server is meant to take mail unencrypted, turn `tls` off");
    }
    error.note("the mail was not sent");
    throw;
  }
}

}  // namespace decant::net
