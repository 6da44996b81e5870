#pragma once

#include <map>

#include "sdk/step_context.h"
#include "spill/spill_file.h"
#include "steps/documents/document_facts.h"
#include "values/conversion.h"

namespace decant {

/// Where Kettle's steps for documents differ from each other.
struct DocumentHabits {
  std::string_view error_code;
  /// The format tells numbers from text.
  bool is_typed = false;
  /// Text of nothing but spaces is empty, and only NULL is repeated over.
  bool as_json_input = false;
  /// The facts of a file that a field names are NULL.
  bool as_xml_input = false;
  /// Values come in one spelling, whatever format their field has.
  bool ignores_masks = false;
};

/// Takes the texts that a step finds in documents, and emits them as typed rows after the fields
/// of the rows that they came from. Where types are inferred, the rows wait in a temporary file.
class DocumentRows {
 public:
  /// Thrown by `end_row` when no more rows are wanted.
  struct LimitReached {};

  DocumentRows(const DocumentOptions& document, DocumentHabits habits, BindContext& context);

  /// Null where it is inferred.
  const SchemaPtr& output() const { return output_; }
  size_t width() const { return cells_.size(); }
  const Field& field(size_t index) const { return cells_[index].field; }
  bool is_at_limit() const { return limit_ > 0 && written_ >= limit_; }

  /// Without a list of fields: the field for a key, which is added with that name if it is new.
  size_t field_for(std::string_view key, std::string_view name);
  bool is_set(size_t index) const { return cells_[index].texts.size() > lines_.size(); }
  /// A value that is `bare` is no text to its format, so no mask applies to it.
  void set(size_t index, std::string_view text, bool bare = false);
  void set_null(size_t index) { cells_[index].texts.append_null(); }
  /// Fields that were not set are NULL.
  void end_row(int64_t line);
  /// Sends the row that is being made to the error hop, or throws.
  void reject_row(const Error& error, int64_t line);

  /// Where the next rows come from.
  struct Origin {
    std::string name;
    std::optional<files::FileInfo> file;
    size_t input_row = 0;
  };
  void start_input(const Batch& input, StepContext& context);
  /// With `holds`, no row of the document goes out before its end, so that it can be rejected.
  void start_document(Origin origin, bool holds);
  void reject_document(const Error& error);
  void flush();
  void finish();

 private:
  struct Cells {
    std::string key;
    Field field;
    Trim trim = Trim::None;
    bool repeat = false;
    bool is_inferred = false;
    std::optional<TextParser> parser;
    std::optional<TextParser> bare_parser;
    ColumnBuilder texts{Type::String};
    Rows bare_rows;
    Value last;
    bool was_found = false;
  };
  using Rejected = std::map<size_t, Rejection>;

  void add_listed(const DocumentField& listed, const Scope& scope);
  SchemaPtr own_fields() const;
  SchemaPtr after_passed(const Schema& own) const;
  Rejection rejection_of(const Error& error, size_t row, int64_t line) const;
  Column convert(Cells& cells, const Column& texts);
  Column with_repeats(Cells& cells, const Column& values, const Column& texts) const;
  void clear_from_faults(std::vector<Column>& columns) const;
  void reject(std::vector<Column> columns);
  void emit(const Batch& own, const Batch& input, const Rows& origins);
  void emit_inferred();

  DocumentHabits habits_;
  InferenceOptions inference_options_;
  bool kettle_;
  bool lists_fields_;
  bool has_source_field_;
  /// What Kettle's error rows name, in place of the field that failed.
  std::string kettle_error_field_;
  int64_t limit_;
  std::vector<size_t> passed_;
  SchemaPtr passed_fields_;
  DocumentFacts facts_;
  SchemaPtr output_;
  SchemaPtr own_fields_;
  std::vector<Cells> cells_;
  std::map<std::string, size_t, std::less<>> by_key_;
  size_t next_guess_ = 0;

  StepContext* context_ = nullptr;
  Batch input_;
  Origin origin_;
  bool holds_ = false;
  size_t document_start_ = 0;
  // Of the rows that are gathered.
  std::vector<int64_t> lines_;
  Rows origins_;
  Rejected rejected_;
  size_t bytes_ = 0;
  int64_t written_ = 0;

  std::optional<FieldInference> inference_;
  SpillFile waiting_inputs_;
  /// Pairs of batches: some rows, and then their places in an input batch.
  SpillFile waiting_;
  /// For each pair, how many input batches had come.
  std::vector<size_t> inputs_before_;
};

}  // namespace decant
