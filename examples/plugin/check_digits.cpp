// A plug-in with a step that computes Luhn check digits, and a job entry that tests one.

#include <decant/plugin.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace {

/// Nothing unless the text is all digits.
std::optional<int> check_digit(std::string_view digits) {
  int sum = 0;
  bool doubled = digits.size() % 2 == 1;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') return std::nullopt;
    const int value = (digit - '0') * (doubled ? 2 : 1);
    sum += value / 10 + value % 10;
    doubled = !doubled;
  }
  return (10 - sum % 10) % 10;
}

/// The text of a row of a String column; empty for a NULL.
std::string_view text_at(const ArrowArray& column, int64_t row) {
  const auto* ends = static_cast<const int64_t*>(column.buffers[1]) + column.offset + row;
  return {static_cast<const char*>(column.buffers[2]) + ends[0],
          static_cast<size_t>(ends[1] - ends[0])};
}

struct Rule {
  std::string field;
  int64_t column = -1;
};
using Rules = std::vector<Rule>;

int bind(DecantHost* host, const ArrowSchema* input, void** state) {
  Rules rules;
  for (size_t item = 0; item < host->item_count(host, "fields"); ++item) {
    const std::string path = "fields/" + std::to_string(item);
    Rule& rule = rules.emplace_back(Rule{host->option(host, (path + "/name").c_str())});
    for (int64_t index = 0; index < input->n_children; ++index) {
      const ArrowSchema& field = *input->children[index];
      if (rule.field == field.name && std::string_view(field.format) == "U") rule.column = index;
    }
    if (rule.column < 0) return host->fail(host, (rule.field + " is no text field").c_str());
    const std::string added = rule.field + host->option(host, "suffix");
    if (const int failed = host->add_field(host, added.c_str(), "Integer")) return failed;
  }
  *state = new Rules(std::move(rules));
  return 0;
}

/// decant is done with a batch when `emit` returns, so these arrays own nothing.
void forget(ArrowArray* array) { array->release = nullptr; }

struct IntegerColumn {
  std::vector<uint8_t> present;
  std::vector<int64_t> values;
  const void* buffers[2] = {};
  ArrowArray array = {};

  void append(std::optional<int> value) {
    if (values.size() % 8 == 0) present.push_back(0);
    if (value) present.back() |= 1 << (values.size() % 8);
    values.push_back(value.value_or(0));
  }

  ArrowArray* finish() {
    buffers[0] = present.data();
    buffers[1] = values.data();
    array = {.length = static_cast<int64_t>(values.size()),
             .null_count = -1,
             .n_buffers = 2,
             .buffers = buffers,
             .release = forget};
    return &array;
  }
};

int consume(DecantHost* host, void* state, const ArrowArray* batch) {
  const Rules& rules = *static_cast<const Rules*>(state);
  std::vector<IntegerColumn> columns(rules.size());
  for (int64_t row = 0; row < batch->length; ++row) {
    const Rule* broken = nullptr;
    for (size_t index = 0; index < rules.size(); ++index) {
      const std::string_view text = text_at(*batch->children[rules[index].column], row);
      const std::optional<int> digit = check_digit(text);
      if (!digit) broken = &rules[index];
      columns[index].append(text.empty() ? std::nullopt : digit);
    }
    if (broken == nullptr) continue;
    if (const int failed = host->reject(host, row, broken->field.c_str(), "it is not all digits")) {
      return failed;
    }
  }
  std::vector<ArrowArray*> children;
  children.reserve(columns.size());
  for (IntegerColumn& column : columns) children.push_back(column.finish());
  const void* no_nulls = nullptr;
  ArrowArray output = {.length = batch->length,
                       .n_buffers = 1,
                       .n_children = static_cast<int64_t>(children.size()),
                       .buffers = &no_nulls,
                       .children = children.data(),
                       .release = forget};
  return host->emit(host, &output);
}

void release(void* state) { delete static_cast<Rules*>(state); }

int test_number(DecantHost* host, int* success) {
  const std::string_view number = host->option(host, "number");
  if (number.empty()) return host->fail(host, "the number is empty");
  const std::optional<int> digit = check_digit(number.substr(0, number.size() - 1));
  *success = digit == number.back() - '0' ? 1 : 0;
  return host->set_variable(host, "CHECK_DIGIT", digit ? std::to_string(*digit).c_str() : "");
}

const DecantOption kFieldOptions[] = {
    {.key = "name", .kind = DECANT_INPUT_FIELD, .help = "A text of digits.", .required = 1},
    {},
};

const DecantOption kStepOptions[] = {
    {.key = "fields",
     .kind = DECANT_LIST,
     .help = "The numbers.",
     .kettle_tag = "fields/field",
     .items = kFieldOptions},
    {.key = "suffix", .help = "Ends each new field's name.", .default_value = "_digit"},
    {},
};

const DecantStep kSteps[] = {
    {.type = {"check_digit", "LuhnDigit", "Adds the Luhn check digit of numbers.", kStepOptions},
     .flags = DECANT_EXTENDS_ROWS | DECANT_ROW_WISE,
     .bind = bind,
     .consume = consume,
     .release = release},
    {},
};

const DecantOption kEntryOptions[] = {
    {.key = "number", .help = "With its check digit last.", .required = 1},
    {},
};

const DecantEntry kEntries[] = {
    {{"has_check_digit", nullptr, "Succeeds if a number ends in its check digit.", kEntryOptions},
     test_number},
    {},
};

const DecantPlugin kPlugin = {DECANT_PLUGIN_VERSION, "check_digits", "1.0", kSteps, kEntries};

}  // namespace

const DecantPlugin* decant_plugin() { return &kPlugin; }
