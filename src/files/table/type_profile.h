#pragma once

#include "files/table/text_codec.h"

namespace decant::files {

/// What the user has said of how a file spells its values.
struct Spellings {
  /// A Java pattern. Without one, only ISO 8601 is a date.
  std::string date_format;
  /// "." or ",".
  std::string decimal;
  /// The format tells numbers from text and spells them one way, as JSON and spreadsheets do.
  bool marks_strings = false;
  /// People type into it, so a text among numbers may be a slip.
  bool is_sheet = false;
  /// Advice names the flags of a command, and otherwise the options of a step.
  bool has_flags = false;
};

struct Finding {
  StoredType type;
  TextForm form;
  /// Why it stays text though it looks like more, and what to do.
  std::string doubt;

  /// Whether a column's name would pass for one of its values.
  bool could_be_value(const std::string& name) const;
};

/// Finds the type that holds every value of a column. In doubt it is text: so for "007", and for
/// "01/02/2024" without a date format.
class TypeProfile {
 public:
  explicit TypeProfile(const Spellings& spellings);
  TypeProfile(TypeProfile&& other) noexcept;
  ~TypeProfile();

  /// `has_strings` and `lines` are as in RawRows.
  void add(const Column& texts, bool has_strings, const std::string& path,
           const std::vector<int64_t>& lines);
  /// Where semicolons separate a file's values, a comma may be its decimal mark.
  Finding finding(bool has_semicolons) const;
  /// How to read the values as a type that the user chose.
  TextForm form_for(StoredType type, bool has_semicolons) const;

 private:
  class Counts;
  std::unique_ptr<Counts> counts_;
};

}  // namespace decant::files
