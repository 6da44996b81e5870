#include "sqoop/import/splits.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "db/sql_text.h"
#include "state/row_hash.h"
#include "values/decimal.h"

namespace decant::sqoop {
namespace {

using Wide = __int128_t;

constexpr uint64_t kRowsAtATime = 1000;
constexpr int64_t kMillisPerDay = kSecondsPerDay * 1000;

std::optional<int64_t> whole_of(const std::string& text, Type type) {
  if (!is_temporal(type)) return parse_integer(text.substr(0, text.find('.')));
  const std::optional<db::SqlTime> time = db::parse_sql_time(text);
  return time ? std::optional(time->wall.millis()) : std::nullopt;
}

double number_of(const std::string& text) {
  double number = NAN;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// The first ranges are one wider than the others, and a span no wider than their count has a last
/// range for its greatest value alone.
std::vector<int64_t> whole_starts(int64_t least, int64_t greatest, int64_t mappers, Wide limit) {
  const Wide span = Wide{greatest} - least;
  Wide count = mappers;
  if (limit > 0 && span > limit * count) count = (span + limit - 1) / limit;
  if (count > kMostParts) {
    throw usage_error(
        message("--split-limit would make more than {} files", with_commas(kMostParts)));
  }
  std::vector<int64_t> starts;
  for (Wide index = 1; index <= (span <= count ? span : count - 1); ++index)
    starts.push_back(
        static_cast<int64_t>(least + index * (span / count) + std::min(index, span % count)));
  return starts;
}

}  // namespace

Splits::Splits(size_t column, Type type, const std::optional<Bounds>& bounds,
               const ImportOptions& options) {
  if (!has_ranges(type)) {
    count_ = options.mappers;
  } else if (!bounds) {
    return;
  } else if (type == Type::Number || type == Type::BigNumber) {
    const double least = number_of(bounds->first);
    const double width = (number_of(bounds->second) - least) / static_cast<double>(options.mappers);
    for (int64_t index = 1; index < options.mappers && std::isfinite(width) && width > 0; ++index)
      starts_.push_back(least + static_cast<double>(index) * width);
    count_ = starts_.size() + 1;
  } else {
    const std::optional<int64_t> least = whole_of(bounds->first, type);
    const std::optional<int64_t> greatest = whole_of(bounds->second, type);
    const Wide limit = Wide{options.split_limit} * (is_temporal(type) ? 1000 : 1);
    if (least && greatest) whole_starts_ = whole_starts(*least, *greatest, options.mappers, limit);
    for (int64_t& start : whole_starts_) {
      if (type == Type::Date) start = floor_divide(start, kMillisPerDay) * kMillisPerDay;
    }
    count_ = whole_starts_.size() + 1;
  }
  if (count_ > 1) column_ = column;
}

size_t Splits::part_of(const Column& values, size_t row) const {
  const auto among = [](const auto& starts, auto value) -> size_t {
    return std::ranges::upper_bound(starts, value) - starts.begin();
  };
  if (values.is_null(row)) return count_;
  switch (values.type()) {
    case Type::Integer:
    case Type::Date:
      return among(whole_starts_, values.integer(row));
    case Type::Timestamp:
      return among(whole_starts_, values.timestamp(row).millis());
    case Type::Boolean:
      return among(whole_starts_, static_cast<int64_t>(values.boolean(row)));
    case Type::Number:
      return among(starts_, values.number(row));
    case Type::BigNumber:
      return among(starts_, decimal_to_number(values.text(row)));
    default:
      return state::hash_bytes(values.text(row)) % count_;
  }
}

std::vector<Rows> Splits::route(const Batch& batch) {
  std::vector<Rows> parts(count_ + 1);
  const Column values = column_ ? batch.column(*column_) : Column();
  for (size_t row = 0; row < batch.rows(); ++row)
    parts[column_ ? part_of(values, row) : dealt_++ / kRowsAtATime % count_].push_back(row);
  return parts;
}

}  // namespace decant::sqoop
