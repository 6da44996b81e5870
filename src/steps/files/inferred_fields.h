#pragma once

#include <unordered_map>

#include "files/table/raw_rows.h"
#include "files/table/type_profile.h"
#include "files/text/row_parser.h"

namespace decant {

class Log;
class Options;

/// The options of a file input that needs no list of fields.
struct InferenceOptions {
  bool infer_types = true;
  std::string date_format;
  std::string decimal;
  std::string null_text;

  /// Throws for a bad value, and for an option that would have no effect.
  void check(bool has_field_list) const;
  /// String fields that obey `null_text`.
  std::vector<files::TextField> as_text(std::vector<files::TextField> fields) const;
};

/// Declares `infer_types`, `date_format`, `decimal` and `null_if`, all for YAML only.
void declare_inference(InferenceOptions& inference, Options& options);

/// Not a pipe or a device.
bool can_read_twice(const std::string& path);

/// Finds a step's fields from all the values of its files, by the rules of `decant copy`. The step
/// then reads the files a second time.
class FieldInference {
 public:
  enum class Source {
    Text,         ///< Every value is text, as in XML.
    HeadedText,   ///< The same, and the first row names the columns.
    Typed,        ///< The format tells numbers from text, as JSON does.
    HeadedSheet,  ///< The same, in a spreadsheet whose first row names the columns.
  };

  FieldInference(const InferenceOptions& options, Source source);

  /// Columns are matched by name, and a new name adds a field. The caller has applied `null_text`.
  void add(const files::RawRows& rows, const std::string& path);
  void add(const files::TextRows& rows, const std::string& path, std::string_view separator);
  /// Whether it has seen no column.
  bool empty() const { return names_.empty(); }
  /// Warns of columns that an option would give a type. Throws if the header looks like data.
  std::vector<files::TextField> fields(const Log& log) const;

 private:
  InferenceOptions options_;
  Source source_;
  bool has_semicolons_ = false;
  std::string first_path_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, size_t> places_;
  std::vector<files::TypeProfile> profiles_;
};

/// Gives a column of text the type that was inferred for it, where no RowParser does. Throws
/// "bad_value" for a text that the inference has not seen.
Column as_inferred(const Column& texts, const files::TextField& inferred,
                   const Conventions& conventions);

}  // namespace decant
