#include "files/property_files.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "base/diagnostic.h"
#include "base/line_ends.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

std::string unit_escape(char16_t unit) { return message("\\u{:04X}", static_cast<int>(unit)); }

std::string escaped(std::string_view text, bool is_key) {
  std::string out;
  for (const char16_t unit : to_utf16(text)) {
    const size_t special = std::u16string_view(u"\t\n\r\f\\=:#! ").find(unit);
    if (special != std::u16string_view::npos && (unit != ' ' || is_key || out.empty())) {
      out += {'\\', "tnrf\\=:#! "[special]};
    } else {
      out += unit < ' ' || unit > '~' ? unit_escape(unit) : std::string(1, static_cast<char>(unit));
    }
  }
  return out;
}

}  // namespace

Properties without_repeats(const Properties& properties) {
  Properties distinct;
  std::unordered_map<std::string_view, size_t> places;
  for (const auto& [key, value] : properties) {
    const auto [place, is_new] = places.try_emplace(key, distinct.size());
    if (is_new) distinct.emplace_back(key, "");
    distinct[place->second].second = value;
  }
  return distinct;
}

// A Hashtable starts with 11 buckets and grows to twice as many and one when three quarters full.
// It is read from its last bucket, and each bucket from its newest key.
Properties in_java_order(const Properties& distinct) {
  struct Key {
    size_t index;
    uint32_t hash;
  };
  std::vector<std::vector<Key>> buckets(11);
  const auto in_order = [&] {
    std::vector<Key> keys;
    for (const std::vector<Key>& bucket : std::views::reverse(buckets)) {
      keys.insert(keys.end(), bucket.rbegin(), bucket.rend());
    }
    return keys;
  };
  const auto put = [&](Key key) {
    buckets[(key.hash & INT32_MAX) % buckets.size()].push_back(key);
  };
  for (size_t index = 0; index < distinct.size(); ++index) {
    if (index >= buckets.size() * 3 / 4) {
      const std::vector<Key> keys = in_order();
      buckets.assign(2 * buckets.size() + 1, {});
      std::ranges::for_each(keys, put);
    }
    uint32_t hash = 0;
    for (const char16_t unit : to_utf16(distinct[index].first)) hash = 31 * hash + unit;
    put({index, hash});
  }
  Properties ordered;
  for (const Key key : in_order()) ordered.push_back(distinct[key.index]);
  return ordered;
}

std::string property_line(std::string_view key, std::string_view value) {
  return escaped(key, true) + "=" + escaped(value, false);
}

std::string property_comment(std::string_view text, std::string_view line_end) {
  std::string out;
  for (const std::string& line : split(with_line_feeds(text), "\n")) {
    if (out.empty() || !(line.starts_with('#') || line.starts_with('!'))) out += '#';
    for (const char16_t unit : to_utf16(line)) {
      out += unit > '~' ? unit_escape(unit) : std::string(1, static_cast<char>(unit));
    }
    out += line_end;
  }
  return out;
}

std::vector<IniSection> parse_ini(std::string_view text) {
  std::vector<IniSection> sections;
  std::unordered_map<std::string, size_t> places;
  const auto section_named = [&](const std::string& name) {
    const auto [place, is_new] = places.try_emplace(name, sections.size());
    if (is_new) sections.push_back({name});
    return place->second;
  };
  std::optional<size_t> current;
  int64_t number = 0;
  for (const std::string& whole : split(with_line_feeds(text), "\n")) {
    ++number;
    const std::string_view line = trim(whole);
    if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      if (!line.ends_with(']')) {
        throw Error("bad_properties", "the section {} does not end in ]", quoted_value(line))
            .at({.line = number});
      }
      current = section_named(std::string(trim(line.substr(1, line.size() - 2))));
      continue;
    }
    if (!current) current = section_named("?");
    const size_t mark = line.find_first_of("=:");
    const std::string_view value =
        mark == std::string_view::npos ? "" : trim(line.substr(mark + 1));
    sections[*current].properties.emplace_back(trim(line.substr(0, mark)), value);
  }
  for (IniSection& section : sections) section.properties = without_repeats(section.properties);
  return sections;
}

}  // namespace decant::files
