#include "copy/files/inference.h"

#include "copy/database/catalog.h"
#include "copy/files/column_types.h"

namespace decant::copy {

Inference::Inference(CsvSettings settings, FileFormat format)
    : settings_(std::move(settings)), format_(format) {
  if (format != FileFormat::Xlsx) return;
  // The reader of a sheet has applied these already.
  settings_.date_format.clear();
  settings_.decimal.clear();
}

void Inference::start_file(const std::string& path, const std::string& separator) {
  path_ = path;
  has_semicolons_ = has_semicolons_ || separator.starts_with(';');
}

void Inference::add(const files::RawRows& rows) {
  const std::vector<size_t> places = places_among(rows.names, names_);
  for (size_t index = 0; index < places.size(); ++index) {
    if (places[index] == kAbsent) {
      names_.push_back(rows.names[index]);
      profiles_.emplace_back(files::Spellings{.date_format = settings_.date_format,
                                              .decimal = settings_.decimal,
                                              .marks_strings = format_ != FileFormat::Csv,
                                              .is_sheet = format_ == FileFormat::Xlsx,
                                              .has_flags = true});
    }
    files::TypeProfile& profile =
        places[index] == kAbsent ? profiles_.back() : profiles_[places[index]];
    profile.add(rows.texts[index], rows.has_strings[index], path_, rows.lines);
  }
}

Layout Inference::finish(const Log& log) const {
  const std::vector<db::ColumnInfo> chosen = chosen_columns(settings_);
  const std::vector<size_t> choices = places_among(names_, names_of(chosen));
  Layout layout;
  std::vector<std::string> typed_names;
  bool header_is_data = format_ != FileFormat::JsonLines && settings_.header && chosen.empty();
  for (size_t index = 0; index < names_.size(); ++index) {
    const std::string& name = names_[index];
    if (choices[index] != kAbsent) {
      db::ColumnInfo& column = layout.shape.columns.emplace_back(chosen[choices[index]]);
      column.name = column.field.name = name;
      layout.forms.push_back(profiles_[index].form_for(stored_type(column, {}), has_semicolons_));
      continue;
    }
    const files::Finding finding = profiles_[index].finding(has_semicolons_);
    layout.shape.columns.push_back(column_of({name, finding.type}));
    layout.forms.push_back(finding.form);
    if (!finding.doubt.empty()) {
      log.warn(message("column \"{}\" is read as text: {}", name, finding.doubt));
    }
    if (finding.type.kind == files::StoredType::Kind::Text) continue;
    typed_names.push_back(name);
    header_is_data = header_is_data && finding.could_be_value(name);
  }
  if (header_is_data && !typed_names.empty()) {
    throw Error("bad_header", "the first row looks like data: it would name a column {}",
                quoted_value(typed_names[0]))
        .at({path_})
        .help(message(
            "give --no-header; if it is a header, confirm it with --type {}={}", typed_names[0],
            layout.shape.columns[places_among({typed_names[0]}, names_)[0]].field.native_type));
  }
  return layout;
}

}  // namespace decant::copy
