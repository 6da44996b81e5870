#include "steps/calls/injected_tags.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "documents/xml.h"
#include "options/injection.h"

namespace decant {
namespace {

enum class Form { Text, Flag, Xml, Repeated };

struct TagKey {
  std::string_view type;
  std::string_view key;
  /// None where the tag changes no result.
  std::string_view path;
  Form form = Form::Text;
};

constexpr TagKey kTagKeys[] = {
    {"TableInput", "LAZY_CONVERSION"},
    {"TableInput", "CACHED_ROW_META"},
    {"TableOutput", "SPECIFY_DATABASE_FIELDS", "specify_fields", Form::Flag},
    {"TableOutput", "PARTITION_OVER_TABLES", "partitioning_enabled", Form::Flag},
    {"TableOutput", "PARTITIONING_FIELD", "partitioning_field"},
    {"TableOutput", "TABLE_NAME_DEFINED_IN_FIELD", "tablename_in_field", Form::Flag},
    {"TableOutput", "TABLE_NAME_FIELD", "tablename_field"},
    {"TableOutput", "RETURN_AUTO_GENERATED_KEY", "return_keys", Form::Flag},
    {"TableOutput", "AUTO_GENERATED_KEY_FIELD", "return_field"},
    {"Update", "BATCH_UPDATE"},
    {"CombinationLookup", "CACHE_SIZE"},
    {"CsvInput", "BUFFERSIZE"},
    {"TextFileInput", "HEADER_PRESENT", "header", Form::Flag},
    {"TextFileInput", "NR_HEADER_LINES", "nr_headerlines"},
    {"TextFileInput", "HAS_FOOTER", "footer", Form::Flag},
    {"TextFileInput", "NR_FOOTER_LINES", "nr_footerlines"},
    {"TextFileInput", "HAS_WRAPPED_LINES", "line_wrapped", Form::Flag},
    {"TextFileInput", "NR_WRAPS", "nr_wraps"},
    {"TextFileInput", "HAS_PAGED_LAYOUT", "layout_paged", Form::Flag},
    {"TextFileInput", "NR_LINES_PER_PAGE", "nr_lines_per_page"},
    {"TextFileInput", "NR_DOC_HEADER_LINES", "nr_lines_doc_header"},
    {"TextFileInput", "BREAK_IN_ENCLOSURE", "enclosure_breaks", Form::Flag},
    {"TextFileInput", "INCLUDE_FILENAME", "include", Form::Flag},
    {"TextFileInput", "FILENAME_FIELD", "include_field"},
    {"TextFileInput", "INCLUDE_ROW_NUMBER", "rownum", Form::Flag},
    {"TextFileInput", "ROW_NUMBER_FIELD", "rownum_field"},
    {"TextFileInput", "ACCEPT_FILE_NAMES", "accept_filenames", Form::Flag},
    {"TextFileInput", "ACCEPT_FILE_FIELD", "accept_field"},
    {"TextFileInput", "ACCEPT_FILE_STEP", "accept_stepname"},
    {"TextFileInput", "WARNING_FILES_TARGET_DIR", "bad_line_files_destination_directory"},
    {"TextFileInput", "WARNING_FILES_EXTENTION", "bad_line_files_extension"},
    {"TextFileOutput", "FILENAME_IN_FIELD", "fileNameInField", Form::Flag},
    {"TextFileOutput", "FILENAME_FIELD", "fileNameField"},
    {"TextFileOutput", "SPECIFY_DATE_FORMAT", "file/SpecifyFormat", Form::Flag},
    {"TextFileOutput", "DATE_FORMAT", "file/date_time_format"},
    {"TextFileOutput", "RUN_AS_COMMAND", "file/is_command", Form::Flag},
    {"TextFileOutput", "PASS_TO_SERVLET", "file/servlet_output", Form::Flag},
    {"TextFileOutput", "OUTPUT_TYPE"},
    {"ExcelOutput", "TYPE"},
    {"TypeExitExcelWriterStep", "TYPE"},
    {"TypeExitExcelWriterStep", "STREAM_XSLX_DATA"},
    {"FilterRows", "CONDITION", "compare/condition", Form::Xml},
    {"JoinRows", "CONDITION", "compare/condition", Form::Xml},
    {"JoinRows", "MAX_CACHE_SIZE"},
    {"JoinRows", "TEMP_FILE_PREFIX"},
    {"MergeJoin", "KEY_FIELD1", "keys_1/key", Form::Repeated},
    {"MergeJoin", "KEY_FIELD2", "keys_2/key", Form::Repeated},
    {"SortRows", "SORT_FILE_PREFIX"},
    {"SortRows", "SORT_SIZE_ROWS"},
    {"SortRows", "FREE_MEMORY_TRESHOLD"},
    {"SortRows", "COMPRESS_TEMP_FILES"},
    {"GroupBy", "TEMP_FILE_PREFIX"},
    {"StreamLookup", "INTEGER_PAIR"},
    {"IfNull", "SELECT_FIELDS", "selectFields", Form::Flag},
    {"IfNull", "SELECT_VALUES_TYPE", "selectValuesType", Form::Flag},
    {"ScriptValueMod", "OPTIMIZATION_LEVEL"},
};

const TagKey* find_tag_key(const graph::Element& step, std::string_view key) {
  if (step.syntax != Syntax::Kettle) return nullptr;
  for (const TagKey& each : kTagKeys) {
    if (each.key == key && equals_ignoring_case(each.type, step.type)) return &each;
  }
  return nullptr;
}

void remove_tags(Node& node, std::string_view path) {
  const size_t slash = path.find('/');
  const auto is_named = [&](const Node& child) {
    return equals_ignoring_case(child.name, path.substr(0, slash));
  };
  if (slash == std::string_view::npos) {
    std::erase_if(node.children, is_named);
    return;
  }
  const auto parent = std::ranges::find_if(node.children, is_named);
  if (parent != node.children.end()) remove_tags(*parent, path.substr(slash + 1));
}

}  // namespace

bool names_a_tag(const graph::Element& step, std::string_view key) {
  return find_tag_key(step, key) != nullptr;
}

void inject_tag(graph::Element& step, std::string_view key,
                const std::vector<std::string>& values) {
  const TagKey& tag = *find_tag_key(step, key);
  if (tag.path.empty()) return;
  Node& element = step.settings;
  std::vector<std::string> texts;
  for (const Node* old : element.find_all(tag.path)) texts.push_back(old->text);
  if (values.empty() || (tag.form != Form::Repeated && values.front().empty())) return;
  remove_tags(element, tag.path);
  switch (tag.form) {
    case Form::Text:
      element.add_at(tag.path, values.front());
      break;
    case Form::Flag:
      element.add_at(tag.path, injects_yes(values.front()) ? "Y" : "N");
      break;
    case Form::Xml: {
      Node parsed = parse_xml(values.front(), message("the value for {}", key));
      element.add_at(tag.path) = std::move(parsed);
      break;
    }
    case Form::Repeated:
      texts.resize(std::max(texts.size(), values.size()));
      for (size_t index = 0; index < values.size(); ++index) {
        if (!values[index].empty()) texts[index] = values[index];
      }
      for (const std::string& text : texts) element.add_at(tag.path, text);
      break;
  }
}

}  // namespace decant
