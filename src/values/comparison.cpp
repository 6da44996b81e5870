#include "values/comparison.h"

#include <bit>
#include <cmath>
#include <limits>

#include "values/conversion.h"
#include "values/decimal.h"
#include "values/text_order.h"

namespace decant {
namespace {

template <typename T>
int order_of(const T& left, const T& right) {
  return (right < left) - (left < right);
}

/// An integer in the order of the doubles, with NaN above all. Only to Kettle is -0 below 0.
int64_t rank_of(double number, bool kettle) {
  if (number == 0 && !kettle) return 0;
  if (std::isnan(number)) return std::numeric_limits<int64_t>::max();
  const auto bits = std::bit_cast<int64_t>(number);
  return bits < 0 ? bits ^ std::numeric_limits<int64_t>::max() : bits;
}

/// Kettle compares the lengths first, and then Java's signed bytes.
int compare_binary(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return order_of(left.size(), right.size());
  const auto [one, two] = std::ranges::mismatch(left, right);
  return one == left.end() ? 0 : static_cast<int8_t>(*one) - static_cast<int8_t>(*two);
}

void append_ordered(int64_t value, Bytes& out) {
  const uint64_t shifted = static_cast<uint64_t>(value) ^ (uint64_t{1} << 63);
  out.append_raw(std::endian::native == std::endian::big ? shifted : __builtin_bswap64(shifted));
}

void invert_from(size_t start, Bytes& bytes) {
  for (char *byte = bytes.data() + start, *end = bytes.data() + bytes.size(); byte != end; ++byte) {
    *byte = static_cast<char>(~*byte);
  }
}

void append_decimal_key(std::string_view text, Bytes& out) {
  enum Class : char { MinusInfinity, Negative, Zero, Positive, Infinity, NaN };
  if (text == "NaN") return out.append(NaN);
  if (!is_finite_decimal(text)) return out.append(text[0] == '-' ? MinusInfinity : Infinity);
  const DecimalParts parts(text);
  out.append(static_cast<char>(Zero + parts.sign));
  const size_t start = out.size();
  for (const int shift : {16, 8, 0}) out.append(static_cast<char>(parts.whole.size() >> shift));
  out.append(parts.whole);
  out.append(parts.fraction);
  out.append('\0');
  if (parts.sign < 0) invert_from(start, out);
}

}  // namespace

Type common_type(Type left, Type right, const Conventions& conventions) {
  if (left == Type::Integer && right == Type::Number) return right;
  // Without Kettle's history, the right side never loses a fraction.
  const bool wider = (left == Type::Integer && right == Type::BigNumber) ||
                     (left == Type::Date && right == Type::Timestamp);
  return wider && !conventions.kettle ? right : left;
}

struct Comparer::Plan {
  Plan(const Field& left, const Field& right, const Conventions& conventions);

  /// Calls `use` with a function that compares two rows of this type, neither of them NULL.
  template <typename Use>
  auto with_order(const Column& left, const Column& right, Use use) const {
    switch (type) {
      case Type::String:
        return use([&](size_t i, size_t j) { return texts.compare(left.text(i), right.text(j)); });
      case Type::Number:
        return use([&](size_t i, size_t j) {
          return order_of(rank_of(left.number(i), kettle), rank_of(right.number(j), kettle));
        });
      case Type::BigNumber:
        return use(
            [&](size_t i, size_t j) { return compare_decimals(left.text(i), right.text(j)); });
      case Type::Timestamp:
        return use(
            [&](size_t i, size_t j) { return order_of(left.timestamp(i), right.timestamp(j)); });
      case Type::Boolean:
        return use([&](size_t i, size_t j) { return left.boolean(i) - right.boolean(j); });
      case Type::Binary:
        return use([&](size_t i, size_t j) { return compare_binary(left.text(i), right.text(j)); });
      default:
        return use([&](size_t i, size_t j) { return order_of(left.integer(i), right.integer(j)); });
    }
  }

  bool is_null(const Column& column, size_t row) const {
    return column.is_null(row) || (empty_is_null && column.text(row).empty());
  }

  template <typename Order>
  int compare(const Column& left, size_t i, const Column& right, size_t j, Order order) const {
    const bool left_null = is_null(left, i);
    const bool right_null = is_null(right, j);
    return direction *
           (left_null || right_null ? right_null - left_null : order_of(order(i, j), 0));
  }

  Type type;
  int direction;
  bool kettle;
  bool empty_is_null;
  TextOrder texts;
  std::optional<Converter> convert_left;
  std::optional<Converter> convert_right;
};

Comparer::Plan::Plan(const Field& left, const Field& right, const Conventions& conventions)
    : type(common_type(left.type, right.type, conventions)),
      direction(left.ordering.descending ? -1 : 1),
      kettle(conventions.kettle),
      empty_is_null(conventions.empty_is_null && type == Type::String),
      texts(left, conventions) {
  if (left.type != type) convert_left.emplace(left, type, conventions);
  if (right.type == type) return;
  Field source = right;
  // Text becomes a Timestamp by the Timestamp's mask, unlike every other type.
  if (conventions.kettle && type == Type::Timestamp && right.type == Type::String) {
    source.format = left.format;
    source.format.trim = right.format.trim;
  }
  convert_right.emplace(source, type, conventions);
}

Comparer::Comparer(const Field& left, const Field& right, const Conventions& conventions)
    : plan_(std::make_shared<const Plan>(left, right, conventions)) {}

int Comparer::compare(const Column& left, size_t left_row, const Column& right,
                      size_t right_row) const {
  const Plan& plan = *plan_;
  if (plan.convert_left || plan.convert_right) {
    return compare(left.slice(left_row, 1), right.slice(right_row, 1)).front();
  }
  return plan.with_order(left, right, [&](auto order) {
    return plan.compare(left, left_row, right, right_row, order);
  });
}

int Comparer::compare(const Value& left, const Value& right) const {
  return compare(Column::repeat(left, 1), Column::repeat(right, 1)).front();
}

std::vector<int8_t> Comparer::compare(const Column& left, const Column& right) const {
  const Plan& plan = *plan_;
  const Column one = plan.convert_left ? plan.convert_left->convert(left) : left;
  const Column two = plan.convert_right ? plan.convert_right->convert(right) : right;
  const size_t stride = two.size() == 1 ? 0 : 1;
  std::vector<int8_t> result(one.size());
  plan.with_order(one, two, [&](auto order) {
    for (size_t row = 0; row < result.size(); ++row) {
      result[row] = static_cast<int8_t>(plan.compare(one, row, two, row * stride, order));
    }
  });
  return result;
}

struct KeyEncoder::Plan {
  struct Key {
    void append(const Column& column, size_t row, Bytes& out) const;

    Type type;
    bool descending;
    bool kettle;
    bool empty_is_null;
    TextOrder texts;
  };

  std::vector<Key> keys;
};

void KeyEncoder::Plan::Key::append(const Column& column, size_t row, Bytes& out) const {
  if (column.is_null(row) || (empty_is_null && column.text(row).empty())) return out.append('\0');
  out.append('\1');
  switch (type) {
    case Type::String:
      return texts.append_key(column.text(row), out);
    case Type::Integer:
    case Type::Date:
      return append_ordered(column.integer(row), out);
    case Type::Number:
      return append_ordered(rank_of(column.number(row), kettle), out);
    case Type::BigNumber:
      return append_decimal_key(column.text(row), out);
    case Type::Timestamp:
      append_ordered(column.timestamp(row).seconds, out);
      return append_ordered(column.timestamp(row).nanos, out);
    case Type::Boolean:
      return out.append(static_cast<char>(column.boolean(row)));
    case Type::Binary:
      append_ordered(static_cast<int64_t>(column.text(row).size()), out);
      for (const char byte : column.text(row)) out.append(static_cast<char>(byte ^ 0x80));
      return;
  }
}

KeyEncoder::KeyEncoder(std::span<const Field> keys, const Conventions& conventions) {
  auto plan = std::make_shared<Plan>();
  for (const Field& field : keys) {
    plan->keys.push_back({field.type, field.ordering.descending, conventions.kettle,
                          conventions.empty_is_null && field.type == Type::String,
                          TextOrder(field, conventions)});
  }
  plan_ = std::move(plan);
}

Column KeyEncoder::encode(std::span<const Column> keys, size_t rows) const {
  ColumnBuilder builder(Type::Binary, rows);
  Bytes& out = builder.characters();
  size_t expected = 0;
  for (const Column& column : keys) expected += column.all_text().size() + rows * 9;
  out.room(expected);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < keys.size(); ++i) {
      const Plan::Key& key = plan_->keys[i];
      const size_t start = out.size();
      key.append(keys[i], row, out);
      if (key.descending) invert_from(start, out);
    }
    builder.end_text();
  }
  return builder.finish();
}

}  // namespace decant
