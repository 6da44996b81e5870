#include "files/avro/avro_reader.h"

#include <simdjson.h>

#include <map>

#include "base/number_text.h"
#include "files/avro/avro_encoding.h"
#include "files/file_system.h"
#include "values/batch.h"
#include "values/calendar.h"
#include "values/instants.h"

namespace decant::files {
namespace {

using Kind = StoredType::Kind;
using Json = simdjson::dom::element;

constexpr int kMillis = 3;
constexpr int kMicros = 6;
constexpr int kMostDigits = 1000;

const std::map<std::string_view, StoredType> kTypes = {
    {"boolean", {Kind::Boolean}},
    {"int", {Kind::Integer, 32}},
    {"long", {Kind::Integer, 64}},
    {"float", {Kind::Double, 32}},
    {"double", {Kind::Double}},
    {"string", {Kind::Text}},
    {"enum", {Kind::Text}},
    {"bytes", {Kind::Binary}},
    {"fixed", {Kind::Binary}},
    {"int date", {Kind::Date}},
    {"long timestamp-millis", {Kind::Instant, 0, kMillis}},
    {"long timestamp-micros", {Kind::Instant, 0, kMicros}},
    {"long local-timestamp-millis", {Kind::Timestamp, 0, kMillis}},
    {"long local-timestamp-micros", {Kind::Timestamp, 0, kMicros}},
    {"bytes decimal", {Kind::Decimal}},
    {"fixed decimal", {Kind::Decimal}}};

/// How a field's values are laid out.
struct Coding {
  StoredType type;
  /// Of its union; 0 if it is none.
  int64_t branches = 0;
  int64_t null_branch = -1;
  std::optional<size_t> fixed_size;
  std::vector<std::string> symbols;
};

std::string_view text_in(simdjson::simdjson_result<Json> json) {
  return json.is_string() ? json.get_string().value_unsafe() : "";
}

int64_t number_in(simdjson::simdjson_result<Json> json) {
  return json.is_int64() ? json.get_int64().value_unsafe() : 0;
}

std::vector<Json> items_in(simdjson::simdjson_result<Json> json) {
  std::vector<Json> items;
  if (simdjson::dom::array array; json.get(array) == simdjson::SUCCESS) {
    for (const Json item : array) items.push_back(item);
  }
  return items;
}

bool read_type(Json json, Coding& coding) {
  const std::string_view name = json.is_string() ? text_in(Json(json)) : text_in(json["type"]);
  auto found = kTypes.find(message("{} {}", name, text_in(json["logicalType"])));
  if (found == kTypes.end()) found = kTypes.find(name);
  if (found == kTypes.end()) return false;
  coding.type = found->second;
  if (name == "fixed") coding.fixed_size = number_in(json["size"]);
  for (const Json symbol : items_in(json["symbols"]))
    coding.symbols.emplace_back(text_in(Json(symbol)));
  if (coding.type.kind != Kind::Decimal) return true;
  const int64_t precision = number_in(json["precision"]);
  const int64_t scale = number_in(json["scale"]);
  coding.type = {Kind::Decimal, static_cast<int>(precision), static_cast<int>(scale)};
  return scale >= 0 && scale <= precision && precision <= kMostDigits;
}

std::optional<Coding> coding_of(Json type) {
  Coding coding;
  std::vector<Json> values{type};
  if (type.is_array()) {
    values.clear();
    for (const Json branch : items_in(Json(type))) {
      if (text_in(Json(branch)) == "null") {
        coding.null_branch = coding.branches;
      } else {
        values.push_back(branch);
      }
      ++coding.branches;
    }
  }
  if (values.size() != 1 || !read_type(values[0], coding)) return std::nullopt;
  return coding;
}

/// Takes values from bytes in memory, which with a source are filled up from that.
class Decoder {
 public:
  Decoder(Bytes bytes, ByteSource* source, const std::string& path)
      : bytes_(std::move(bytes)), source_(source), path_(path) {}

  bool at_end() { return !has(1); }

  /// Valid until the next call.
  std::string_view take(size_t size) {
    if (!has(size)) throw avro::damaged(path_);
    at_ += size;
    return {bytes_.data() + at_ - size, size};
  }
  std::string_view take_bytes() { return take(take_long()); }
  int64_t take_long() {
    uint64_t bits = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(take(1)[0]);
      bits |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return static_cast<int64_t>((bits >> 1) ^ -(bits & 1));
    }
    throw avro::damaged(path_);
  }
  int64_t take_index(int64_t count) {
    const int64_t index = take_long();
    if (index < 0 || index >= count) throw avro::damaged(path_);
    return index;
  }
  template <typename Number>
  Number take_raw() {
    Number value;
    std::memcpy(&value, take(sizeof(value)).data(), sizeof(value));
    return value;
  }

 private:
  bool has(size_t size) {
    if (bytes_.size() - at_ >= size) return true;
    if (source_ == nullptr || size > avro::kLargestBlock) return false;
    Bytes rest;
    rest.append(bytes_.view().substr(std::exchange(at_, 0)));
    bytes_ = std::move(rest);
    source_->append_to(bytes_, std::max(size, size_t{1} << 16));
    return bytes_.size() >= size;
  }

  Bytes bytes_;
  size_t at_ = 0;
  ByteSource* source_;
  const std::string& path_;
};

void read_value(Decoder& from, const Coding& coding, ColumnBuilder& column) {
  if (coding.branches > 0 && from.take_index(coding.branches) == coding.null_branch)
    return column.append_null();
  const auto [kind, size, scale] = coding.type;
  if (kind == Kind::Boolean) return column.append_boolean(from.take(1)[0] != 0);
  if (kind == Kind::Integer) return column.append_integer(from.take_long());
  if (kind == Kind::Double)
    return column.append_number(size == 32 ? widen_float(from.take_raw<float>())
                                           : from.take_raw<double>());
  if (kind == Kind::Date)
    return append_instant({static_cast<int32_t>(from.take_long()) * kSecondsPerDay, 0}, column);
  if (kind == Kind::Timestamp || kind == Kind::Instant) {
    const int64_t ticks = from.take_long();
    const int64_t unit = scale == kMillis ? 1000 : 1'000'000;
    return append_instant(
        {floor_divide(ticks, unit), (ticks % unit + unit) % unit * (1'000'000'000 / unit)}, column);
  }
  if (!coding.symbols.empty())
    return column.append_text(coding.symbols[from.take_index(std::ssize(coding.symbols))]);
  const std::string_view bytes =
      coding.fixed_size ? from.take(*coding.fixed_size) : from.take_bytes();
  if (kind != Kind::Decimal) return column.append_text(bytes);
  column.append_text(avro::decimal_digits(bytes, scale));
}

}  // namespace

struct AvroReader::State {
  std::string path;
  std::unique_ptr<ByteSource> source = file_system_of(path).open(path);
  Decoder file{{}, source.get(), path};
  Compression codec = Compression::None;
  std::string sync;
  std::vector<StoredColumn> columns;
  std::vector<Coding> codings;

  std::map<std::string, std::string> read_header() {
    if (file.take(avro::kMagic.size()) != avro::kMagic) throw avro::damaged(path);
    std::map<std::string, std::string> metadata{{"avro.codec", "null"}};
    while (int64_t count = file.take_long()) {
      if (count < 0) file.take_long();  // the size in bytes
      for (; count != 0; count += count < 0 ? 1 : -1) {
        const std::string key(file.take_bytes());
        metadata[key] = file.take_bytes();
      }
    }
    sync = file.take(avro::kSyncBytes);
    return metadata;
  }

  void read_schema(const std::string& text) {
    simdjson::dom::parser parser;
    for (const Json field : items_in(parser.parse(text)["fields"])) {
      const std::string name(text_in(field["name"]));
      Json type;
      if (field["type"].get(type) != simdjson::SUCCESS) throw avro::damaged(path);
      const std::optional<Coding> coding = coding_of(type);
      if (!coding) {
        throw Error("unsupported_type", "the Avro field \"{}\" is not of one plain type", name)
            .at({path});
      }
      columns.push_back({name, coding->type, coding->null_branch >= 0});
      codings.push_back(*coding);
    }
    if (columns.empty())
      throw Error("unsupported_type", "the Avro file holds no records with fields").at({path});
  }
};

AvroReader::AvroReader(const std::string& path) : state_(std::make_unique<State>(path)) {
  std::map<std::string, std::string> metadata = state_->read_header();
  const std::optional<Compression> codec = avro::codec_named(metadata["avro.codec"]);
  if (!codec) {
    throw Error("unsupported_option", "the Avro codec {} is not supported",
                quoted_value(metadata["avro.codec"]))
        .at({path});
  }
  state_->codec = *codec;
  state_->read_schema(metadata["avro.schema"]);
}

AvroReader::~AvroReader() = default;

const std::vector<StoredColumn>& AvroReader::columns() const { return state_->columns; }

void AvroReader::read(size_t batch_rows, const Receiver& receive) {
  State& state = *state_;
  std::vector<ColumnBuilder> builders;
  builders.reserve(state.columns.size());
  for (const StoredColumn& column : state.columns) builders.emplace_back(column.type.type());
  const auto hand_over = [&] {
    const size_t rows = builders[0].size();
    std::vector<Column> columns;
    columns.reserve(builders.size());
    for (ColumnBuilder& builder : builders) columns.push_back(builder.finish());
    if (rows > 0) receive(std::move(columns), rows);
  };
  while (!state.file.at_end()) {
    const int64_t rows = state.file.take_long();
    Bytes bytes;
    bytes.append(state.file.take_bytes());
    if (state.file.take(avro::kSyncBytes) != state.sync) throw avro::damaged(state.path);
    Decoder block(avro::unpacked(std::move(bytes), state.codec, state.path), nullptr, state.path);
    for (int64_t row = 0; row < rows; ++row) {
      for (size_t index = 0; index < builders.size(); ++index)
        read_value(block, state.codings[index], builders[index]);
      if (builders[0].size() == batch_rows) hand_over();
    }
    if (!block.at_end()) throw avro::damaged(state.path);
    size_t held = 0;
    for (const ColumnBuilder& builder : builders) held += builder.bytes();
    if (held >= kBatchBytes) hand_over();
  }
  hand_over();
}

}  // namespace decant::files
