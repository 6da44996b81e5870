#include "state/position.h"

#include <charconv>

#include "state/row_hash.h"

namespace decant::state {
namespace {

constexpr std::string_view kHeading = "decant position ";
constexpr int kFormat = 1;

/// The words of a line, one after another.
class Words {
 public:
  explicit Words(std::string_view line) : rest_(line) {}

  bool empty() const { return rest_.empty(); }
  std::string_view word() {
    const std::string_view first = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(std::min(first.size() + 1, rest_.size()));
    return first;
  }
  template <typename Number = uint64_t>
  Number number() {
    const std::string_view digits = word();
    Number value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
      throw Error("bad_position", "{} is not a number", quoted_value(digits));
    }
    return value;
  }
  Mark mark() { return {number<int64_t>(), number<int64_t>()}; }

 private:
  std::string_view rest_;
};

std::string words_of(Mark mark) { return message("{} {}", mark.seconds, mark.nanos); }

constexpr std::pair<std::string_view, std::optional<Mark> Position::*> kMarks[] = {
    {"floor", &Position::floor},
    {"settled", &Position::settled},
    {"last", &Position::last},
    {"top", &Position::top}};
constexpr std::pair<std::string_view, std::string Position::*> kLedgers[] = {
    {"newest", &Position::newest_rows},
    {"unsettled", &Position::unsettled_rows},
    {"nulls", &Position::null_rows}};

void read_line(Words words, Position& position) {
  const std::string_view key = words.word();
  for (const auto& [name, member] : kMarks) {
    if (key == name) position.*member = words.mark();
  }
  for (const auto& [name, member] : kLedgers) {
    if (key == name) position.*member = words.word();
  }
  if (key == "definition") position.definition = words.number();
  if (key == "cursor") {
    position.cursor = words.number();
    position.merges = words.word() == "merge";
  }
  if (key == "given") position.given = words.number();
  if (key == "rows") position.rows_delivered = words.number();
  if (key == "digest") position.digest = {words.mark(), words.number(), words.number()};
  if (key == "identity") {
    position.identity.is_integer_key = words.word() == "key";
    while (!words.empty()) position.identity.columns.push_back(words.number());
  }
  if (key == "sighting") {
    position.sightings.push_back({words.mark(), words.number<int64_t>()});
    while (!words.empty()) position.sightings.back().open.emplace_back(words.word());
  }
}

std::string last_line(std::string_view body) { return message("check {}\n", hash_bytes(body)); }

}  // namespace

Position Position::parse(std::string_view text) {
  Position position;
  if (text.empty()) return position;
  if (text.starts_with(kHeading) && Words(text.substr(kHeading.size())).number() > kFormat) {
    throw Error("newer_format", "a newer decant wrote this position").help("upgrade decant");
  }
  std::string_view body = text.substr(0, text.rfind("\ncheck ") + 1);
  if (text.substr(body.size()) != last_line(body)) {
    throw Error("bad_position", "the stored position is damaged")
        .help("start over with --mode replace, or restore it from a backup");
  }
  while (!body.empty()) {
    const size_t end = body.find('\n');
    read_line(Words(body.substr(0, end)), position);
    body.remove_prefix(end + 1);
  }
  return position;
}

std::string Position::to_text() const {
  std::string text = message("{}{}\ndefinition {}\nrows {}\nidentity {}", kHeading, kFormat,
                             definition, rows_delivered, identity.is_integer_key ? "key" : "hash");
  for (const uint64_t column : identity.columns) text += message(" {}", column);
  text += message("\ncursor {} {}\n", cursor, merges ? "merge" : "append");
  if (given != 0) text += message("given {}\n", given);
  for (const auto& [name, member] : kMarks) {
    if (this->*member) text += message("{} {}\n", name, words_of(*(this->*member)));
  }
  for (const Sighting& sighting : sightings) {
    text += message("sighting {} {} {}\n", words_of(sighting.top), sighting.clock,
                    join(sighting.open, " "));
  }
  if (digest)
    text += message("digest {} {} {}\n", words_of(digest->top), digest->rows, digest->sum);
  for (const auto& [name, member] : kLedgers) {
    if (!(this->*member).empty()) text.append(name).append(" ").append(this->*member).append("\n");
  }
  return text += last_line(text);
}

}  // namespace decant::state
