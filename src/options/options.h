#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/node.h"
#include "base/variables.h"
#include "values/field.h"

namespace decant {

class Options;

/// One value of an option that takes one of a few.
struct Choice {
  template <typename Enum>
  constexpr Choice(Enum value, std::string_view yaml, std::string_view kettle)
      : value(static_cast<int>(value)), yaml(yaml), kettle(kettle) {}

  int value;
  std::string_view yaml;
  /// Kettle's spellings, in any letter case, with "|" between them. The first is written.
  std::string_view kettle;
};

/// What an option's text names, for forms and checks.
enum class Role {
  Plain,
  InputField,
  Step,
  TargetStep,
  InfoStep,
  Connection,
  Table,
  Schema,
  Path,
  Folder,
  Document,  ///< The file of a transformation or job.
  Charset,
  Sql,
  JavaScript,
  LongText,
  Password,
};

/// An option that the ordinary kinds cannot describe, such as a condition.
struct CustomOption {
  /// Gets the element at the option's XML path (with an empty path, the one that holds the
  /// option), or the YAML value.
  std::function<void(const Node&, Syntax)> read;
  /// Fills that node. A YAML node left Null is omitted.
  std::function<void(Node&, Syntax)> write;
  std::string json_schema = "{}";
};

/// Binds one member of an options struct to its YAML key and its Kettle tag.
///
/// The member's value in a new struct is the default in YAML. A tag that a Kettle file lacks or
/// leaves empty gives "" to a text and N to a flag, and leaves a number or choice as it is,
/// unless `absent` says otherwise.
class Option {
 public:
  enum class Kind { Text, Flag, Number, Choice, List, Texts, Custom };

  /// The path of the tag, such as "file/name", where it is not the key. For a list, the path of
  /// the repeated element. "a|b" reads b when a is absent, and writes a.
  Option& xml(std::string_view path);
  /// Has no place in a Kettle file; converting any value but the `absent` one is refused.
  Option& yaml_only();
  /// What a Kettle file that lacks the tag means, in Kettle's spelling: "Y", "1000".
  Option& absent(std::string_view text);
  /// The Kettle flag says the opposite. `absent` is still in the tag's terms.
  Option& inverted();
  /// A list whose items have no element of their own: each option's tag is repeated under the
  /// list's path, and the nth of each belongs to the nth item.
  Option& side_by_side();
  /// Kettle takes a word that it does not know for the `absent` choice. Otherwise it is an error.
  Option& forgiving();
  Option& help(std::string_view text);
  Option& role(Role role);
  /// Kettle's key for it in metadata injection, such as "FIELD_NAME"; several have "|" between
  /// them.
  Option& injected(std::string_view keys);
  /// YAML must give it.
  Option& required();

  // The rest is for the walkers in this folder.
  struct ListAccess {
    std::function<size_t()> size;
    std::function<void(size_t)> resize;
    std::function<void(size_t, Options&)> declare_item;
  };
  struct Facts {
    Kind kind = Kind::Text;
    std::string_view key;
    std::string_view xml;
    std::string_view help;
    std::string_view injected;
    std::optional<std::string_view> absent;
    Role role = Role::Plain;
    bool yaml_only = false;
    bool inverted = false;
    bool side_by_side = false;
    bool forgiving = false;
    bool required = false;
    /// A std::string, bool, int, enum, or vector of strings, as the kind says.
    void* member = nullptr;
    std::span<const Choice> choices;
    ListAccess list;
    CustomOption custom;
  };
  const Facts& facts() const { return facts_; }

 private:
  friend class Options;
  Facts facts_;
};

/// Collects the options of one struct. Reading and writing both syntaxes, the JSON Schema and the
/// reference pages all come from this. Every string given here must be a literal.
///
/// In YAML, a scalar stands for a map with only the first option: `- sort: name`. So declare the
/// most important option first, of a list's items too.
class Options {
 public:
  Options();
  Options(Options&& other) noexcept;
  ~Options();

  /// A Text may hold variables, and a std::string is used as it is.
  Option& text(Text& member, std::string_view key);
  Option& text(std::string& member, std::string_view key);
  Option& input_field(std::string& member, std::string_view key);
  Option& flag(bool& member, std::string_view key);
  Option& number(int& member, std::string_view key);
  /// The choices must outlive this: keep them in a constexpr array.
  template <typename Enum>
  Option& choice(Enum& member, std::string_view key, std::span<const Choice> choices) {
    static_assert(std::is_enum_v<Enum> && sizeof(Enum) == sizeof(int));
    Option& option = add(Option::Kind::Choice, key, &member);
    option.facts_.choices = choices;
    return option;
  }
  /// A list of plain texts. In XML, "keys/key" repeats <key>, and "keys/key#name" reads each one's
  /// <name>.
  Option& texts(std::vector<std::string>& member, std::string_view key);
  template <typename Item>
  Option& list(std::vector<Item>& member, std::string_view key,
               std::type_identity_t<void (*)(Item&, Options&)> declare_item) {
    return list(
        key, {[&member] { return member.size(); }, [&member](size_t size) { member.resize(size); },
              [&member, declare_item](size_t index, Options& item) {
                declare_item(member[index], item);
              }});
  }
  /// For items that cannot be made from nothing.
  Option& list(std::string_view key, Option::ListAccess access);
  Option& custom(std::string_view key, CustomOption custom);

  /// A Kettle setting that decant cannot honour. A file is refused when the tag holds anything but
  /// nothing or `harmless`. `what` completes "decant does not support ...".
  void unsupported(std::string_view xml_path, std::string_view what,
                   std::string_view harmless = "N");
  /// Kettle tags that change no result, such as buffer sizes, or that `after_kettle` reads. Their
  /// paths have "|" between them, and each covers all that lies below it.
  void passes_over(std::string_view xml_paths);
  /// Runs after a Kettle element was read, for old spellings that no option describes.
  void after_kettle(std::function<void(const Node&)> adjust);

  struct Unsupported {
    std::string_view xml;
    std::string_view what;
    std::string_view harmless;
  };
  const std::vector<std::unique_ptr<Option>>& all() const { return options_; }
  const std::vector<Unsupported>& all_unsupported() const { return unsupported_; }
  const std::vector<std::string_view>& all_passed_over() const { return passed_over_; }
  const std::function<void(const Node&)>& kettle_adjustment() const { return after_kettle_; }

 private:
  Option& add(Option::Kind kind, std::string_view key, void* member);

  std::vector<std::unique_ptr<Option>> options_;
  std::vector<Unsupported> unsupported_;
  std::vector<std::string_view> passed_over_;
  std::function<void(const Node&)> after_kettle_;
};

}  // namespace decant
