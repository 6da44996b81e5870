#pragma once

#include <string>
#include <vector>

namespace decant::cli {

/// Text in aligned columns, for a person to read.
class Table {
 public:
  struct Heading {
    std::string text;
    bool align_right = false;
  };

  explicit Table(std::vector<Heading> headings) : headings_(std::move(headings)) {}

  /// Control characters are shown as escapes, and a cell wider than `widest` is cut short.
  void add(const std::vector<std::string>& cells, size_t widest = 60);
  bool empty() const { return rows_.empty(); }
  /// The headings, a rule and the rows, each with its line end.
  std::string render() const;

 private:
  std::vector<Heading> headings_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace decant::cli
