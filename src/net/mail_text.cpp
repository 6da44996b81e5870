#include <algorithm>
#include <ctime>

#include "base/diagnostic.h"
#include "base/hex.h"
#include "base/percent.h"
#include "net/mail.h"

namespace decant::net {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kLongestLine = 900;
constexpr size_t kBytesInBase64Line = 57;
constexpr size_t kBytesInEncodedWord = 42;

bool is_control(unsigned char byte) { return byte < ' ' || byte == 0x7F; }
bool is_printable(unsigned char byte) { return byte >= ' ' && byte < 0x7F; }

std::string checked_address(std::string_view address) {
  if (address.find("${") != kNone) {
    throw Error("unset_variable", "a mail address is {}, and that variable is not set", address)
        .help("set it with -p NAME=VALUE");
  }
  if (address.empty() || std::ranges::any_of(address, is_control) ||
      address.find_first_of(" <>()\\\",;:") != kNone) {
    throw Error("bad_address", "{} is not a mail address", quoted_value(address));
  }
  return std::string(address);
}

/// RFC 2047, where the text cannot stand as it is. A line break becomes a space.
std::string header_text(std::string text, bool is_name = false) {
  std::ranges::replace_if(text, is_control, ' ');
  const bool is_plain = std::ranges::all_of(text, is_printable) && text.size() < kLongestLine &&
                        text.find("=?") == kNone;
  if (is_plain && !is_name) return text;
  if (is_plain && text.find_first_of("\"\\") == kNone) return message("\"{}\"", text);
  std::vector<std::string> words;
  for (std::string_view rest = text; !rest.empty();) {
    size_t size = std::min(rest.size(), kBytesInEncodedWord);
    while (size > 1 && size < rest.size() && (rest[size] & 0xC0) == 0x80) --size;
    words.push_back(message("=?UTF-8?B?{}?=", to_base64(rest.substr(0, size))));
    rest.remove_prefix(size);
  }
  return join(words, "\r\n ");
}

std::string address_header(std::string_view name, const std::vector<Mailbox>& boxes) {
  std::vector<std::string> shown;
  for (const Mailbox& box : boxes) {
    const std::string address = checked_address(box.address);
    shown.push_back(box.name.empty() ? address
                                     : message("{} <{}>", header_text(box.name, true), address));
  }
  return boxes.empty() ? "" : message("{}: {}\r\n", name, join(shown, ",\r\n "));
}

void append_base64(std::string_view bytes, std::string& out) {
  out += "Content-Transfer-Encoding: base64\r\n\r\n";
  for (size_t at = 0; at < bytes.size(); at += kBytesInBase64Line) {
    out += to_base64(bytes.substr(at, kBytesInBase64Line));
    out += "\r\n";
  }
}

void append_text(const Mail& mail, std::string& out) {
  out += message("Content-Type: text/{}; charset=UTF-8\r\n", mail.is_html ? "html" : "plain");
  const std::vector<std::string> lines = split(replace_all(mail.text, "\r\n", "\n"), "\n");
  const bool is_plain = std::ranges::all_of(lines, [](const std::string& line) {
    return line.size() < kLongestLine && std::ranges::all_of(line, is_printable);
  });
  if (is_plain) {
    out += message("\r\n{}\r\n", join(lines, "\r\n"));
  } else {
    append_base64(join(lines, "\r\n"), out);
  }
}

std::string_view media_type(const std::string& name) {
  constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
      {".png", "image/png"},       {".jpg", "image/jpeg"},      {".jpeg", "image/jpeg"},
      {".gif", "image/gif"},       {".svg", "image/svg+xml"},   {".pdf", "application/pdf"},
      {".zip", "application/zip"}, {".csv", "text/csv"},        {".txt", "text/plain"},
      {".log", "text/plain"},      {".xml", "application/xml"}, {".json", "application/json"},
  };
  for (const auto& [ending, type] : kTypes) {
    if (to_lower(name).ends_with(ending)) return type;
  }
  return "application/octet-stream";
}

void append_attachment(const Attachment& file, std::string& out) {
  const bool is_plain = percent_encoded(file.name, "-._~ ()+,") == file.name;
  out += message("Content-Type: {}\r\n", media_type(file.name));
  out += message("Content-Disposition: {};\r\n {}\r\n",
                 file.content_id.empty() ? "attachment" : "inline",
                 is_plain ? message("filename=\"{}\"", file.name)
                          : "filename*=UTF-8''" + percent_encoded(file.name));
  if (!file.content_id.empty()) {
    out += message("Content-ID: <{}>\r\n", percent_encoded(file.content_id, "-._~@$+=/"));
  }
  append_base64(file.bytes, out);
}

std::string date_header() {
  const std::time_t seconds = std::time(nullptr);
  std::tm at{};
  gmtime_r(&seconds, &at);
  // The names must be English in any locale.
  const auto name = [](std::string_view names, size_t index) { return names.substr(index * 3, 3); };
  return message("Date: {}, {} {} {} {:02}:{:02}:{:02} +0000\r\n",
                 name("SunMonTueWedThuFriSat", at.tm_wday), at.tm_mday,
                 name("JanFebMarAprMayJunJulAugSepOctNovDec", at.tm_mon), at.tm_year + 1900,
                 at.tm_hour, at.tm_min, at.tm_sec);
}

}  // namespace

std::vector<Mailbox> parse_mailboxes(std::string_view text) {
  std::vector<Mailbox> boxes;
  const std::string list = replace_all(replace_all(trim(text), ";", ","), ">", ">,");
  for (const std::string& item : split(list, ",")) {
    const size_t open = item.ends_with('>') ? item.find('<') : kNone;
    std::vector<std::string> name;
    for (const std::string& word : split(item.substr(0, open), " ")) {
      if (word.empty()) continue;
      if (open == kNone || word.find('@') != kNone) {
        boxes.push_back({"", checked_address(word)});
      } else {
        name.push_back(replace_all(word, "\"", ""));
      }
    }
    if (open == kNone) continue;
    const std::string address = item.substr(open + 1, item.size() - open - 2);
    boxes.push_back({join(name, " "), checked_address(trim(address))});
  }
  return boxes;
}

std::string compose(const Mail& mail) {
  std::string out = date_header() + address_header("From", {mail.from});
  out += address_header("To", mail.to) + address_header("Cc", mail.cc);
  out += address_header("Reply-To", mail.reply_to);
  const std::string domain = mail.from.address.substr(mail.from.address.find('@') + 1);
  out += message("Message-ID: <{}@{}>\r\n", random_hex(16), domain);
  out += message("Subject: {}\r\n", header_text(mail.subject));
  for (const auto& [name, value] : mail.more_headers) {
    out += message("{}: {}\r\n", name, header_text(value));
  }
  out += "MIME-Version: 1.0\r\n";
  if (mail.attachments.empty()) {
    append_text(mail, out);
    return out;
  }
  const std::string boundary = random_hex(16);
  const bool only_images = std::ranges::count(mail.attachments, "", &Attachment::content_id) == 0;
  out += message("Content-Type: multipart/{}; boundary=\"{}\"\r\n\r\n--{}\r\n",
                 only_images ? "related" : "mixed", boundary, boundary);
  append_text(mail, out);
  for (const Attachment& file : mail.attachments) {
    out += message("--{}\r\n", boundary);
    append_attachment(file, out);
  }
  out += message("--{}--\r\n", boundary);
  return out;
}

}  // namespace decant::net
