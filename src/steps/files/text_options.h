#pragma once

#include <algorithm>

#include "files/charset.h"
#include "files/compression.h"
#include "files/text/header.h"
#include "options/field_options.h"
#include "sdk/step_context.h"

// What the steps for text files have in common.

namespace decant {

inline constexpr Choice kCompressionChoices[] = {
    {files::Compression::None, "none", "None"},
    {files::Compression::Gzip, "gzip", "GZip"},
    {files::Compression::Zip, "zip", "Zip"},
    {files::Compression::Snappy, "snappy", "Snappy"},
    {files::Compression::HadoopSnappy, "hadoop_snappy", "Hadoop-snappy"},
    {files::Compression::ByName, "by_name", "None"},
};

/// Kettle never goes by a file's name.
files::Compression compression_of(files::Compression chosen, const std::string& path,
                                  const Conventions& conventions);

/// The step's character set, or the project's.
files::Charset charset_of(const Text& encoding, const Scope& scope);

/// A field that a step reads from text.
struct InputFieldOptions {
  std::string name;
  TypeOrNone type = TypeOrNone::String;
  Format format;
  std::string null_text;
  std::string default_text;

  files::TextField resolved(const Scope& scope) const;
  /// For the steps that have Kettle's lazy conversion.
  files::TextField resolved(const Scope& scope, const Text& encoding, bool lazy) const;
};

/// Declares the name, the type and the format.
void declare_input_field(InputFieldOptions& field, Options& options);

/// A number that Kettle keeps as a flag and a count, which is 0 while the flag is off. In YAML,
/// true is 1 and false is 0.
CustomOption switched_count(int& count, std::string_view flag_tag, std::string_view count_tag);

/// Throws for an option that is set, and that means something only under Kettle's rules.
void require_kettle_behaviour(bool is_set, std::string_view key, const Scope& scope);

/// Throws for a separator that is empty or holds a line end.
void check_separator(const files::Dialect& dialect);

/// As Kettle's messages show a type: "Number(9, 2)".
std::string kettle_type(const Field& field);

/// The error for a file that should start with a header and has no line.
Error missing_header();

/// Warns, once each, of what RFC 4180 takes for data though a person may not mean it.
class DoubtfulText {
 public:
  /// `trims` says whether some field has its blanks removed.
  void look_at(const files::Header& header, bool trims, const std::string& path, const Log& log);
  void look_at(const files::TextRows& rows, const std::string& path, const Log& log);
  bool would_warn(const files::TextRows& rows) const {
    return rows.first_empty_row && !saw_empty_row_;
  }

 private:
  bool saw_spaces_ = false;
  bool saw_empty_row_ = false;
};

template <typename Fields>
bool any_trims(const Fields& fields) {
  return std::ranges::any_of(fields,
                             [](const auto& each) { return each.format.trim != Trim::None; });
}

/// All of a file of settings. Throws for one of more than 256 MB, or that is not text.
std::string whole_text(const std::string& path, const files::Charset& charset);

/// Puts rejections that were gathered a column at a time in the order of rows.
void keep_first_of_each_row(Rejections& rejections);

/// Rejects some rows, and emits the others in batches of the size that the run asks for.
void emit_rows(const Batch& batch, const Rejections& rejections, StepContext& context);

/// The paths that a field holds, as written there. Throws for a NULL.
std::vector<std::string> file_names_in(const Batch& batch, size_t index,
                                       const Conventions& conventions);

}  // namespace decant
