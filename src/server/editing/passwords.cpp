#include "server/editing/passwords.h"

#include <algorithm>

#include "base/secrets.h"
#include "db/credentials.h"
#include "db/written_passwords.h"
#include "options/members.h"
#include "server/editing/command_passwords.h"
#include "server/editing/drawing.h"

namespace decant::server {
namespace {

constexpr std::string_view kDots = "•••";

std::string stand_in_at(size_t index) { return message("{0}{1}{0}", kDots, index + 1); }

bool is_variable(std::string_view text) {
  return (text.starts_with("${") && text.find('}') == text.size() - 1) ||
         (text.starts_with("%%") && text.find("%%", 2) == text.size() - 2);
}

std::vector<std::string> password_keys(const Options& declared) {
  std::vector<std::string> keys;
  for (const auto& each : declared.all()) {
    const Option::Facts& option = each->facts();
    const bool is_named_so = option.kind == Option::Kind::Text && option.role == Role::Plain &&
                             names_a_secret(option.key) && !option.key.ends_with("field");
    if (option.role == Role::Password || is_named_so) keys.emplace_back(option.key);
    if (option.kind != Option::Kind::List) continue;
    std::ranges::copy(with_new_item(option, password_keys), std::back_inserter(keys));
  }
  return keys;
}

bool is_named_like_a_secret(const Node& item) {
  const std::string& name = text_of(item, "name");
  return names_a_secret(name) || equals_ignoring_case(name, "authorization") ||
         to_lower(name).ends_with("pwd");
}

/// Lets `revise` change each stretch between blanks and quotes.
template <typename Revise>
void revise_words(std::string& text, const Revise& revise) {
  std::string revised;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(" \t\r\n'\"", start), text.size());
    std::string word = text.substr(start, end - start);
    if (!word.empty()) revise(word);
    revised += word + text.substr(end, 1);
    start = end + 1;
  }
  text = std::move(revised);
}

}  // namespace

std::string Passwords::stand_in(const std::string& password) {
  auto found = std::ranges::find(passwords_, password);
  if (found == passwords_.end()) found = passwords_.insert(found, password);
  return stand_in_at(found - passwords_.begin());
}

void Passwords::conceal_in_url(std::string& text) {
  for (const std::string& password : db::strip_passwords(text).passwords) {
    const std::string before = text;
    text = replace_all(text, ":" + password + "@", ":" + stand_in(password) + "@");
    text = replace_all(text, "=" + password, "=" + stand_in(password));
    if (text == before) text = replace_all(text, password, stand_in(password));
  }
  // Any other scheme, such as https://user:password@host.
  const size_t scheme = text.find("://");
  if (scheme == std::string::npos) return;
  const std::string authority =
      text.substr(scheme + 3, text.find_first_of("/ \n", scheme + 3) - scheme - 3);
  const size_t colon = authority.find(':');
  const size_t at = authority.rfind('@');
  if (at == std::string::npos || colon >= at) return;
  const std::string password = authority.substr(colon + 1, at - colon - 1);
  if (password.empty() || password.starts_with(kDots) || is_variable(password)) return;
  text.replace(scheme + 3 + colon + 1, password.size(), stand_in(password));
}

void Passwords::conceal_in_text(std::string& text) {
  // Taken as one URL, a script would be hidden from its first "://" to its last "@".
  const std::string_view whole = trim(text);
  const bool is_one_url =
      whole.find('\n') == std::string::npos && whole.find(':') < whole.find_first_of(" \t'\"");
  if (is_one_url) return conceal_in_url(text);
  revise_words(text, [this](std::string& word) { conceal_in_url(word); });
}

/// The parts are views of the text, in order.
void Passwords::conceal_parts(std::string& text, const std::vector<std::string_view>& parts) {
  std::string concealed;
  size_t copied = 0;
  for (const std::string_view part : parts) {
    if (part.find(kDots) != std::string_view::npos) continue;
    const size_t start = part.data() - text.data();
    concealed += text.substr(copied, start - copied) + stand_in(std::string(part));
    copied = start + part.size();
  }
  text = concealed + text.substr(copied);
}

void Passwords::conceal_in_command(Node& node) {
  bool follows_flag = false;
  for (Node& child : node.children) {
    const bool is_password = follows_flag && !child.text.starts_with('$');
    follows_flag = is_password_flag(child.text);
    if (is_password && !child.text.empty()) conceal_parts(child.text, {child.text});
    conceal_in_command(child);
  }
  conceal_parts(node.text, passwords_in_command(node.text));
}

void Passwords::conceal_in(Node& node, const std::vector<std::string>& password_keys) {
  const bool holds_a_secret = is_named_like_a_secret(node);
  for (Node& child : node.children) {
    conceal_in(child, password_keys);
    if (child.text.empty() || is_variable(child.text)) continue;
    const bool is_password = child.text.starts_with("Encrypted ") ||
                             std::ranges::count(password_keys, child.name) > 0 ||
                             (holds_a_secret && (child.name == "value" || child.name == "default"));
    if (is_password) {
      child.text = stand_in(child.text);
    } else {
      conceal_in_text(child.text);
      conceal_parts(child.text, db::passwords_in_sql(child.text));
    }
  }
}

Node Passwords::conceal(Node drawing) {
  for (Node& part : drawing.children) {
    if (part.name == "connections" || part.name == "parameters") conceal_in(part, {"password"});
    if (part.name != "elements") continue;
    for (Node& element : part.children) {
      const ElementType* type = type_in(drawing, element);
      if (type == nullptr) continue;
      const AnyOptions fresh = type->make_options();
      Node options = member(element, "options");
      conceal_in(options, password_keys(type->options_of(fresh)));
      if (type->name == "shell") conceal_in_command(options);
      put(element, std::move(options));
    }
  }
  return drawing;
}

Node Passwords::reveal(Node drawing) const {
  for (size_t i = 0; i < passwords_.size() && drawing.text.find(kDots) != std::string::npos; ++i) {
    drawing.text = replace_all(drawing.text, stand_in_at(i), passwords_[i]);
  }
  for (Node& child : drawing.children) child = reveal(std::move(child));
  return drawing;
}

}  // namespace decant::server
