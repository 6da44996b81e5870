#include "server/tasks/field_guess.h"

#include <algorithm>
#include <array>

#include "files/table/type_profile.h"
#include "options/field_options.h"

namespace decant::server {
namespace {

constexpr const char* kDays[] = {"yyyy-MM-dd", "yyyy/MM/dd", "dd/MM/yyyy", "MM/dd/yyyy",
                                 "dd.MM.yyyy", "dd-MM-yyyy", "MM-dd-yyyy", "dd-MMM-yyyy"};
constexpr const char* kTimes[] = {"", " HH:mm", " HH:mm:ss", " HH:mm:ss.SSS", "'T'HH:mm:ss"};

files::Finding profile(const Column& texts, const std::string& date_format, bool has_semicolons) {
  files::TypeProfile profile({.date_format = date_format});
  profile.add(texts, false, "the sample", std::vector<int64_t>(texts.size()));
  return profile.finding(has_semicolons);
}

std::vector<std::string> fitting_patterns(const Column& texts) {
  std::vector<std::string> patterns;
  if (texts.all_text().empty()) return patterns;
  for (const char* day : kDays) {
    for (const char* time : kTimes) {
      const files::Finding finding = profile(texts, std::string(day) + time, false);
      if (!is_temporal(finding.type.type()) || finding.form.date_format.empty()) continue;
      patterns.push_back(finding.form.date_format);
      break;
    }
  }
  return patterns;
}

std::string name_of(Type type) {
  for (const Choice& choice : kTypeChoices) {
    if (choice.value == static_cast<int>(type)) return std::string(choice.yaml);
  }
  return "string";
}

/// Only between digits, since spaces may also pad a number.
bool groups_digits(const Column& texts, std::string_view mark) {
  for (size_t row = 0; row < texts.size(); ++row) {
    if (!texts.is_null(row) && trim(texts.text(row)).find(mark) != std::string_view::npos)
      return true;
  }
  return false;
}

FieldGuess guess_number(const Column& texts, const files::Finding& finding) {
  FieldGuess guess{.type = name_of(finding.type.type())};
  const char point = finding.form.decimal == ',' ? ',' : '.';
  const std::array<std::string_view, 5> marks{point == ',' ? "." : ",", " ", "'", "\u00A0",
                                              "\u202F"};
  const auto mark = std::ranges::find_if(
      marks, [&](std::string_view each) { return groups_digits(texts, each); });
  const bool is_grouped = mark != marks.end();
  if (is_grouped) guess.format = finding.type.type() == Type::Integer ? "#,##0" : "#,##0.###";
  if (is_grouped || point == ',') {
    guess.decimal = point;
    guess.grouping = is_grouped ? *mark : marks.front();
  }
  return guess;
}

}  // namespace

FieldGuess guess_field(const Column& texts, bool has_semicolons, const Conventions& conventions) {
  const files::Finding finding = profile(texts, "", has_semicolons);
  const Type type = finding.type.type();
  if (is_numeric(type)) return guess_number(texts, finding);
  if (type == Type::Boolean || (is_temporal(type) && !conventions.kettle)) return {name_of(type)};

  const std::vector<std::string> patterns = fitting_patterns(texts);
  if (patterns.size() == 1) {
    return {files::shows_time(patterns[0]) && !conventions.kettle ? "timestamp" : "date",
            patterns[0]};
  }
  if (patterns.empty()) return {};
  return {.doubt = "its dates fit both " + join(patterns, " and ")};
}

}  // namespace decant::server
