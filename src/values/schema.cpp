#include "values/schema.h"

#include <unicode/unistr.h>

#include <algorithm>

#include "base/diagnostic.h"

namespace decant {
namespace {

std::string folded(std::string_view name) {
  if (std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; })) {
    return to_lower(name);
  }
  std::string result;
  return icu::UnicodeString::fromUTF8(name).toLower().toUTF8String(result);
}

}  // namespace

Schema::Schema() = default;
Schema::Schema(const Schema& other) = default;
Schema::Schema(Schema&& other) noexcept = default;
Schema& Schema::operator=(const Schema& other) = default;
Schema& Schema::operator=(Schema&& other) noexcept = default;
Schema::~Schema() = default;

Schema::Schema(std::vector<Field> fields) : fields_(std::move(fields)) { index_names(); }

void Schema::index_names() {
  by_name_.clear();
  for (size_t i = 0; i < fields_.size(); ++i) by_name_.emplace(folded(fields_[i].name), i);
}

std::vector<std::string> Schema::names() const {
  std::vector<std::string> names;
  names.reserve(fields_.size());
  for (const Field& field : fields_) names.push_back(field.name);
  return names;
}

std::optional<size_t> Schema::find(std::string_view name) const {
  const auto found = by_name_.find(folded(name));
  if (found == by_name_.end()) return std::nullopt;
  return found->second;
}

size_t Schema::index(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  constexpr size_t kMostListed = 30;
  std::vector<std::string> known = names();
  Error error("unknown_field", "field \"{}\" is not in the input", name);
  error.help(did_you_mean(name, known));
  if (known.size() > kMostListed) {
    known.resize(kMostListed);
    known.emplace_back("...");
  }
  throw error.help(known.empty() ? "the input has no fields" : "it has " + join(known, ", "));
}

size_t Schema::add(Field field) {
  const std::string wanted = field.name;
  while (!wanted.empty() && find(field.name)) {
    field.name = message("{}_{}", wanted, ++suffixes_[folded(wanted)]);
  }
  by_name_.emplace(folded(field.name), fields_.size());
  fields_.push_back(std::move(field));
  return fields_.size() - 1;
}

void Schema::replace(size_t index, Field field) {
  const std::string old_name = folded(fields_[index].name);
  const std::string new_name = folded(field.name);
  fields_[index] = std::move(field);
  if (new_name == old_name) return;
  suffixes_.clear();
  // Only where names repeat may another field take over the old one.
  const bool names_repeat = by_name_.size() < fields_.size();
  if (by_name_.at(old_name) == index) {
    by_name_.erase(old_name);
    for (size_t i = index + 1; names_repeat && i < fields_.size(); ++i) {
      if (folded(fields_[i].name) != old_name) continue;
      by_name_.emplace(old_name, i);
      break;
    }
  }
  size_t& first = by_name_.try_emplace(new_name, index).first->second;
  first = std::min(first, index);
}

bool Schema::has_types_of(const Schema& other) const {
  return std::ranges::equal(fields_, other.fields_, {}, &Field::type, &Field::type);
}

SchemaPtr share(Schema schema) { return std::make_shared<const Schema>(std::move(schema)); }

}  // namespace decant
