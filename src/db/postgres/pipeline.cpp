#include <utility>

#include "db/postgres/connection.h"

namespace decant::db::postgres {
namespace {

/// Statements to a round trip. Their answers wait in libpq's buffer while the rest are sent.
constexpr size_t kWindow = 512;

class Pipeline {
 public:
  Pipeline(Connection& connection, const ResultShape& shape, uint64_t most_each,
           const TakeAnswers& take)
      : connection_(connection),
        link_(connection.link()),
        shape_(shape),
        most_each_(most_each),
        take_(take),
        answers_(shape.schema) {}

  void run(const std::string& statement, const Parameters& parameters, const Batch& rows) {
    const Columns columns = parameters.convert(rows);
    for (size_t first = 0; first < rows.rows(); first += kWindow) {
      PGconn* connection = link_.idle();
      PQenterPipelineMode(connection);
      size_t end = first;
      for (; end < std::min(first + kWindow, rows.rows()); ++end) {
        values_.clear();
        unless_failed([&] { values_.add_row(parameters, columns, end); });
        if (failure_) break;
        if (values_.send(connection, statement) != 1) throw link_.lost();
      }
      link_.sent(PQpipelineSync(connection));
      for (size_t row = first; row < end; ++row) read_answer(row);
      if (const std::optional<Error> refusal = link_.end_pipeline()) note(*refusal);
      if (failure_) throw Error(*failure_);
    }
    hand_over();
  }

 private:
  void note(const Error& error) {
    if (error.code() == "connection") throw Error(error);
    if (!failure_) failure_ = error;
  }

  /// Every answer must be read before the connection is of use again, so an error has to wait.
  template <typename Work>
  void unless_failed(const Work& work) {
    try {
      if (!failure_) work();
    } catch (const Error& error) {
      note(error);
    }
  }

  void read_answer(size_t row) {
    if (most_each_ > 0) PQsetSingleRowMode(link_.get());
    uint64_t left = most_each_;
    while (const Result result = link_.next_result()) {
      if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) note(link_.error_of(result.get()));
      for (int index = 0; index < PQntuples(result.get()) && left > 0; ++index, --left) {
        unless_failed([&] {
          bytes_ += append_text_row(shape_, result.get(), index, answers_);
          asked_by_.push_back(row);
          if (connection_.is_full(answers_.rows(), bytes_)) hand_over();
        });
      }
    }
  }

  void hand_over() {
    bytes_ = 0;
    if (!asked_by_.empty()) take_(answers_.finish(), std::exchange(asked_by_, {}));
  }

  Connection& connection_;
  Link& link_;
  const ResultShape& shape_;
  uint64_t most_each_;
  const TakeAnswers& take_;
  BoundValues values_;
  BatchBuilder answers_;
  Rows asked_by_;
  size_t bytes_ = 0;
  std::optional<Error> failure_;
};

}  // namespace

void send_in_pipeline(Connection& connection, const std::string& statement,
                      const Parameters& parameters, const Batch& rows, const ResultShape& shape,
                      uint64_t most_each, const TakeAnswers& take) {
  Pipeline(connection, shape, most_each, take).run(statement, parameters, rows);
}

}  // namespace decant::db::postgres
