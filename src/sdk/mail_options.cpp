#include "sdk/mail_options.h"

#include "base/kettle_password.h"
#include "files/paths.h"
#include "files/transfer.h"
#include "files/walk.h"
#include "files/zip_writer.h"
#include "values/calendar.h"
#include "values/date_pattern.h"

namespace decant {
namespace {

using Handshake = MailOptions::Handshake;
using Rank = MailOptions::Rank;

constexpr size_t kMostAttachedBytes = size_t{256} << 20;
constexpr Choice kHandshakes[] = {{Handshake::StartTls, "starttls", "TLS"},
                                  {Handshake::AtOnce, "implicit", "SSL"}};
constexpr Choice kRanks[] = {
    {Rank::High, "high", "high"}, {Rank::Normal, "normal", "normal"}, {Rank::Low, "low", "low"}};

struct Part {
  Text MailOptions::* member;
  std::string_view key;
  std::string_view tag;
  std::string_view help;
  Role role = Role::Plain;
};

constexpr Part kParts[] = {
    {&MailOptions::to, "to", "destination", "Addresses, with spaces or commas between them."},
    {&MailOptions::cc, "cc", "destinationCc", "Who gets a copy."},
    {&MailOptions::bcc, "bcc", "destinationBCc", "Who gets a copy unseen."},
    {&MailOptions::from, "from", "replyto", "The sender's address."},
    {&MailOptions::from_name, "from_name", "replytoname", "The sender's name."},
    {&MailOptions::reply_to, "reply_to", "replyToAddresses", "Where answers go."},
    {&MailOptions::subject, "subject", "subject", "A line break in it becomes a space."},
    {&MailOptions::text, "text", "comment", "The message.", Role::LongText},
    {&MailOptions::server, "server", "server", "The SMTP server's name."},
    {&MailOptions::port, "port", "port", "25 when it is empty, or 465 for implicit TLS."},
    {&MailOptions::user, "user", "auth_user", "To log in with."},
    {&MailOptions::password, "password", "auth_password", "That user's.", Role::Password},
    {&MailOptions::contact_person, "contact_person", "contact_person", "Named below the text."},
    {&MailOptions::contact_phone, "contact_phone", "contact_phone", "Named below the text."},
};

void declare_image(MailOptions::Image& image, Options& options) {
  options.text(image.path, "path").xml("image_name").role(Role::Path).help("The image's file.");
  options.text(image.id, "id").xml("content_id").help("The HTML shows it as `cid:` and this.");
}

/// Fills an attachment, from what is left of the room for all.
class AttachmentSink : public files::ByteSink {
 public:
  AttachmentSink(std::string& bytes, size_t& room) : bytes_(bytes), room_(room) {}

  void write(std::string_view more) override {
    if (more.size() > room_) {
      throw Error("limit", "the attachments are larger than 256 MB")
          .help("zip them, or send fewer");
    }
    room_ -= more.size();
    bytes_ += more;
  }
  void close() override {}

 private:
  std::string& bytes_;
  size_t& room_;
};

void pour(const files::FileInfo& file, files::ByteSink& sink, const Scope& scope) {
  files::read_blocks(*files::file_system_of(file.path).open(file.path), scope.stop(),
                     [&](std::string_view block) { sink.write(block); });
}

void add_images(const MailOptions& options, const Scope& scope, net::Mail& mail) {
  for (const MailOptions::Image& image : options.images) {
    const std::string id = scope.resolve(image.id);
    if (mail.text.find("cid:" + id) == std::string::npos) continue;
    const std::string path = scope.path(image.path);
    // Kettle sends the mail without it.
    if (scope.conventions().kettle && !files::find_info(path)) {
      scope.log().warn(message("the mail goes without the image {}, which is not there", path));
      continue;
    }
    mail.attachments.push_back(attachments_of({files::existing_info(path)}, {}, scope).front());
    mail.attachments.back().content_id = id;
  }
}

std::string text_of(const MailOptions& options, std::string text, const std::string& report,
                    const Scope& scope) {
  if (report.empty()) return text;
  if (!text.empty()) text += "\n\n";
  if (!options.html) return text + report;
  const std::string escaped = replace_all(replace_all(report, "&", "&amp;"), "<", "&lt;");
  // With the whole report, Kettle keeps the lines of the user's own text apart too.
  const bool breaks_all = scope.conventions().kettle && !options.only_text;
  return (breaks_all ? replace_all(text, "\n", "<br>") : text) + replace_all(escaped, "\n", "<br>");
}

net::MailServer server_of(const MailOptions& options, const MailValues& value, const Scope& scope) {
  using Security = net::MailServer::Security;
  net::MailServer server{.host = value(options.server),
                         .port = scope.resolve_integer(value(options.port), 0, "the port")};
  if (options.handshake == Handshake::AtOnce) server.security = Security::Tls;
  if (!options.tls) server.security = Security::None;
  if (options.logs_in)
    server.login = {value(options.user), reveal_password(value(options.password))};
  return server;
}

}  // namespace

void declare_mail(MailOptions& mail, bool names_fields, Options& options) {
  for (const Part& part : kParts) {
    options.text(mail.*part.member, part.key)
        .xml(part.tag)
        .role(names_fields && part.role != Role::Password ? Role::InputField : part.role)
        .help(part.help);
  }
  options.flag(mail.logs_in, "log_in").xml("use_auth").help("False leaves `user` unused.");
  options.flag(mail.tls, "tls")
      .xml("use_secure_auth")
      .help("Sends only over TLS, to a server whose certificate is trusted.");
  options.choice(mail.handshake, "tls_mode", kHandshakes)
      .xml("secureconnectiontype")
      .absent("SSL")
      .forgiving()
      .help("`starttls` is usual on ports 25 and 587, and `implicit` on 465.");
  options.flag(mail.html, "html").xml("use_HTML").help("The text is HTML.");
  options.flag(mail.only_text, "only_text")
      .xml("only_comment")
      .help("False adds whom to contact and, in a job, the result so far.");
  options.flag(mail.add_date, "add_date").xml("include_date").help("Adds the date to the text.");
  options.flag(mail.zip, "zip").xml("zip_files").help("Attaches the files as one archive.");
  options.text(mail.zip_name, "zip_name").help("That archive's name.");
  options.list(mail.images, "images", declare_image)
      .xml("embeddedimages/embeddedimage")
      .help("Images that the HTML shows.");
  options.flag(mail.has_priority, "use_priority")
      .xml("use_Priority")
      .help("Sends the next three as headers.");
  options.choice(mail.priority, "priority", kRanks).forgiving().help("As X-Priority.");
  options.choice(mail.importance, "importance", kRanks).forgiving().help("As Importance.");
  options.text(mail.sensitivity, "sensitivity").help("Such as `private`.");
  // The text is always sent as UTF-8, which every reader shows alike.
  options.passes_over("encoding");
}

std::string mail_date_lines(const MailOptions& options, const Scope& scope) {
  if (!options.add_date) return {};
  const DatePattern pattern("yyyy/MM/dd HH:mm:ss.SSS", {.zone = Zone(scope.conventions().zone)});
  return message("Message date: {}\n\n", pattern.print(now()));
}

std::string mail_contact_lines(const MailOptions& options, const MailValues& value) {
  if (options.only_text) return {};
  const std::string person = value(options.contact_person);
  const std::string phone = value(options.contact_phone);
  if (person.empty() && phone.empty()) return {};
  return message(
      "Contact information :\n---------------------\nPerson to contact : {}\n"
      "Telephone number  : {}\n\n",
      person, phone);
}

std::vector<net::Attachment> attachments_of(const std::vector<files::FileInfo>& files,
                                            const std::optional<std::string>& zip_name,
                                            const Scope& scope) {
  std::vector<net::Attachment> attachments;
  size_t room = kMostAttachedBytes;
  if (!zip_name || files.empty()) {
    for (const files::FileInfo& file : files) {
      attachments.push_back({file.name()});
      AttachmentSink sink(attachments.back().bytes, room);
      pour(file, sink, scope);
    }
    return attachments;
  }
  attachments.push_back({zip_name->empty() ? "attachments.zip" : files::name_of(*zip_name)});
  files::ZipWriter archive(std::make_unique<AttachmentSink>(attachments.back().bytes, room));
  std::set<std::string> names;
  for (const files::FileInfo& file : files) {
    std::string name = file.name();
    for (int twin = 2; !names.insert(name).second; ++twin) {
      name = files::with_suffix(file.name(), message("_{}", twin));
    }
    archive.start(name, file.modified_millis);
    pour(file, archive, scope);
  }
  archive.close();
  return attachments;
}

void send_mail(const MailOptions& options, const MailValues& value, const std::string& report,
               std::vector<net::Attachment> attachments, const Scope& scope) {
  const std::vector<net::Mailbox> senders = net::parse_mailboxes(value(options.from));
  if (senders.size() != 1) throw Error("bad_address", "a mail needs exactly one sender's address");
  net::Mail mail{
      .from = senders.front(),
      .to = net::parse_mailboxes(value(options.to)),
      .cc = net::parse_mailboxes(value(options.cc)),
      .bcc = net::parse_mailboxes(value(options.bcc)),
      .reply_to = net::parse_mailboxes(value(options.reply_to)),
      .subject = value(options.subject),
      .text = text_of(options, value(options.text), report, scope),
      .is_html = options.html,
      .attachments = std::move(attachments),
  };
  if (std::string name = value(options.from_name); !name.empty()) mail.from.name = std::move(name);
  if (options.has_priority) {
    mail.more_headers = {
        {"X-Priority", std::to_string(static_cast<int>(options.priority))},
        {"Importance", std::string(kRanks[static_cast<int>(options.importance) - 1].yaml)}};
    if (!options.sensitivity.empty()) {
      mail.more_headers.emplace_back("Sensitivity", options.sensitivity);
    }
  }
  add_images(options, scope, mail);
  net::send_mail(mail, server_of(options, value, scope), scope.stop());
}

}  // namespace decant
