#include "server/editing/tag.h"

#include <algorithm>

#include "base/text.h"
#include "documents/xml.h"

namespace decant::server {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  void read_content(Tag& tag) {
    for (std::string between = take_until_tag();; between = take_until_tag()) {
      if (rest_.empty() || rest_.starts_with("</")) {
        tag.body = std::move(between);
        tag.close = take(end_of_markup());
        return;
      }
      Tag& child = tag.children.emplace_back();
      child.lead = std::move(between);
      child.open = take(end_of_markup());
      child.name = child.open.substr(1, child.open.find_first_of(" \t\r\n/>") - 1);
      if (!child.open.ends_with("/>")) read_content(child);
    }
  }

 private:
  std::string take(size_t size) {
    std::string taken(rest_.substr(0, size));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  size_t past(std::string_view mark) const {
    const size_t found = rest_.find(mark);
    return found == kNowhere ? kNowhere : found + mark.size();
  }

  /// Past the ">" that is outside quotes, and outside a document type's brackets.
  size_t end_of_markup() const {
    char closer = 0;
    for (size_t i = 0; i < rest_.size(); ++i) {
      const char letter = rest_[i];
      if (closer != 0) {
        if (letter == closer) closer = 0;
      } else if (letter == '"' || letter == '\'' || letter == '[') {
        closer = letter == '[' ? ']' : letter;
      } else if (letter == '>') {
        return i + 1;
      }
    }
    return kNowhere;
  }

  std::string take_until_tag() {
    std::string taken = take(rest_.find('<'));
    while (rest_.starts_with("<!") || rest_.starts_with("<?")) {
      taken += take(rest_.starts_with("<!--")        ? past("-->")
                    : rest_.starts_with("<![CDATA[") ? past("]]>")
                    : rest_.starts_with("<?")        ? past("?>")
                                                     : end_of_markup());
      taken += take(rest_.find('<'));
    }
    return taken;
  }

  std::string_view rest_;
};

void append(const Tag& tag, std::string& out) {
  out += tag.lead;
  out += tag.open;
  for (const Tag& child : tag.children) append(child, out);
  out += tag.body;
  out += tag.close;
}

/// The line end and the indentation before a tag; empty where it does not start a line.
std::string line_start(const std::string& lead) {
  size_t end = lead.rfind('\n');
  if (end == kNowhere || !trim(std::string_view(lead).substr(end)).empty()) return {};
  if (end > 0 && lead[end - 1] == '\r') --end;
  return lead.substr(end);
}

std::string comments_in(const std::string& lead) {
  return lead.substr(0, lead.find_last_not_of(" \t\r\n") + 1);
}

std::string comments_anywhere_in(std::string_view body) {
  std::string comments;
  if (body.find("<![CDATA[") != kNowhere) return comments;
  for (size_t start = body.find("<!--"); start != kNowhere; start = body.find("<!--")) {
    const size_t end = body.find("-->", start) + 3;
    comments += body.substr(start, end - start);
    body.remove_prefix(end);
  }
  return comments;
}

void open_up(Tag& tag) {
  if (!tag.close.empty()) return;
  tag.open = std::string(trim(tag.open.substr(0, tag.open.size() - 2))) + ">";
  tag.close = "</" + tag.name + ">";
}

auto is_named(std::string_view name) {
  return [name](const Tag& tag) { return equals_ignoring_case(tag.name, name); };
}

}  // namespace

Tag Tag::parse(std::string_view text) {
  Tag file;
  Scanner(text).read_content(file);
  return file;
}

std::string Tag::text() const {
  std::string out;
  append(*this, out);
  return out;
}

Node Tag::read() const { return parse_xml(text().substr(lead.size()), ""); }

Tag* Tag::find(std::string_view path) {
  if (path.empty()) return this;
  const size_t slash = path.find('/');
  const auto child = std::ranges::find_if(children, is_named(path.substr(0, slash)));
  if (child == children.end()) return nullptr;
  return slash == kNowhere ? &*child : child->find(path.substr(slash + 1));
}

Tag& Tag::reach(std::string_view path) {
  if (path.empty()) return *this;
  const size_t slash = path.find('/');
  const std::string first(path.substr(0, slash));
  if (find(first) == nullptr) replace_group(first, {new_child(Node::map(first))});
  return find(first)->reach(slash == kNowhere ? "" : path.substr(slash + 1));
}

std::vector<Tag> Tag::group(std::string_view child) const {
  std::vector<Tag> tags;
  std::ranges::copy_if(children, std::back_inserter(tags), is_named(child));
  return tags;
}

void Tag::replace_group(std::string_view child, std::vector<Tag> tags) {
  if (children.empty() && !tags.empty()) {
    open_up(*this);
    body = comments_anywhere_in(body) + line_start(lead);
  }
  const auto is_kept = [&](const std::string& comments) {
    return std::ranges::any_of(tags,
                               [&](const Tag& tag) { return tag.lead.starts_with(comments); });
  };
  std::string orphans;
  for (const Tag& old : children) {
    const std::string comments = comments_in(old.lead);
    if (is_named(child)(old) && !comments.empty() && !is_kept(comments)) orphans += comments;
  }
  auto places = std::ranges::count_if(children, is_named(child));
  auto next = tags.begin();
  std::vector<Tag> placed;
  for (Tag& old : children) {
    if (!is_named(child)(old)) {
      placed.push_back(std::move(old));
      continue;
    }
    const auto end = --places == 0 || next == tags.end() ? tags.end() : next + 1;
    for (; next != end; ++next) placed.push_back(std::move(*next));
  }
  for (; next != tags.end(); ++next) placed.push_back(std::move(*next));
  children = std::move(placed);
  body.insert(0, orphans);
}

Tag Tag::new_child(const Node& content) const {
  Tag tag{.name = content.name, .open = "<" + content.name + "/>"};
  if (!children.empty()) {
    tag.lead = line_start(children.back().lead);
  } else if (const std::string own = line_start(lead); !own.empty()) {
    tag.lead = own + (own.ends_with('\t') ? "\t" : "  ");
  }
  if (!content.text.empty()) tag.set_text(content.text);
  for (const Node& child : content.children) {
    open_up(tag);
    tag.body = tag.lead;
    tag.children.push_back(tag.new_child(child));
  }
  return tag;
}

void Tag::set_text(std::string_view text) {
  if (text.empty() && close.empty()) return;
  open_up(*this);
  children.clear();
  body = comments_anywhere_in(body);
  const bool is_dos = line_start(lead).starts_with('\r');
  for (const char byte : text) {
    if (byte == '<' || byte == '>' || byte == '&') {
      body += byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;";
    } else if (byte == '\n') {
      body += is_dos ? "\r\n" : "\n";
    } else if (byte >= 0 && byte < ' ' && byte != '\t') {
      body += message("&#{};", static_cast<int>(byte));
    } else {
      body += byte;
    }
  }
}

}  // namespace decant::server
