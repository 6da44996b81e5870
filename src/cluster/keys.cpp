#include "cluster/keys.h"

#include <algorithm>

#include "values/comparison.h"

namespace decant::cluster {
namespace {

KeyMaker position_keys(const Partitioning& how, uint64_t total) {
  const KeyEncoder encoder(std::vector<Field>{{.type = Type::Integer}}, {});
  return [order = how.order, total, encoder](const Batch& rows) {
    Column positions = encoder.encode({&rows.stored().back(), 1}, rows.rows());
    if (!order) return positions;
    const Column first = order(rows, total);
    ColumnBuilder keys(Type::Binary, rows.rows());
    for (size_t row = 0; row < rows.rows(); ++row) {
      keys.characters().append(first.text(row));
      keys.append_text(positions.text(row));
    }
    return keys.finish();
  };
}

}  // namespace

std::vector<std::pair<size_t, Field>> key_fields(const Partitioning& how, TaskStep::Keys keys,
                                                 const Schema& fields) {
  std::vector<std::pair<size_t, Field>> found;
  for (const std::string& name : keys == TaskStep::Keys::Right ? how.right_keys : how.keys) {
    const size_t place = fields.index(name);
    // Without its settings, a key is equal to all that any step would take it for.
    Field key =
        how.kind == Partitioning::Kind::ByKey ? Field{.type = fields[place].type} : fields[place];
    if (how.as_compared) how.as_compared(key, found.size());
    found.emplace_back(place, std::move(key));
  }
  return found;
}

KeyMaker key_maker(const TaskStep& step, const Partitioning& how, const Schema& fields,
                   const Conventions& conventions) {
  if (step.keys == TaskStep::Keys::Position) return position_keys(how, step.total_rows);
  Rows places;
  std::vector<Field> keys;
  for (auto& [place, key] : key_fields(how, step.keys, fields)) {
    places.push_back(place);
    keys.push_back(std::move(key));
  }
  return [places, encoder = KeyEncoder(keys, conventions)](const Batch& rows) {
    std::vector<Column> columns;
    columns.reserve(places.size());
    for (const size_t place : places) columns.push_back(rows.column(place));
    return encoder.encode(columns, rows.rows());
  };
}

bool keys_agree(const Partitioning& how, const Schema& left, const Schema& right) {
  const auto sort_alike = [](const auto& one, const auto& other) {
    const Format& format = one.second.format;
    const Format& second = other.second.format;
    return one.second.type == other.second.type && one.second.ordering == other.second.ordering &&
           format.trim == second.trim && format.pad == second.pad &&
           (!format.pad || format.length == second.length);
  };
  return std::ranges::equal(key_fields(how, TaskStep::Keys::Left, left),
                            key_fields(how, TaskStep::Keys::Right, right), sort_alike);
}

}  // namespace decant::cluster
