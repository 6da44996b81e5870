#pragma once

#include <random>
#include <string>
#include <vector>

namespace decant::fuzz {

/// Makes inputs by a few small changes to one of the seeds. The same number gives the same inputs.
class Mutator {
 public:
  /// At least one seed.
  Mutator(std::vector<std::string> seeds, uint64_t number)
      : seeds_(std::move(seeds)), random_(number) {}

  std::string next();

 private:
  struct Span {
    size_t start = 0;
    size_t size = 0;
  };

  size_t below(size_t count) { return count == 0 ? 0 : random_() % count; }
  const std::string& any_seed() { return seeds_[below(seeds_.size())]; }
  Span any_span(const std::string& text);
  /// From a random place on, the first run of such bytes.
  Span any_run(const std::string& text, int (*belongs)(int));

  void overwrite(std::string& bytes);
  void edit(std::string& text);
  void edit_markup(std::string& text);

  std::vector<std::string> seeds_;
  std::mt19937_64 random_;
};

}  // namespace decant::fuzz
