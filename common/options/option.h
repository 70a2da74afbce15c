#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace hindsight {

// The numbers that an option allows. NaN is in no range.
struct Range {
  double low;
  double high;
  bool low_is_open = false;
  bool allows_none = false;  // "none" stands for kNever
  bool allows_auto = false;  // "auto" stands for 0, in a field that is not optional

  static Range closed(double low, double high) { return {low, high}; }
  static Range above(double low, double high) { return {low, high, true}; }
  Range or_none() const { return {low, high, low_is_open, true}; }
  Range or_auto() const { return {low, high, low_is_open, allows_none, true}; }

  bool contains(double value) const;
  std::string text() const;
};

// Throws an InputError such as "gamma is 1.2; expected (0, 1]".
void check_range(std::string_view name, double value, const Range& range);

// A named view of one field of a struct of options.
struct Option {
  // A choice is its word, as are "auto" (left to be derived) and "none" (never).
  using Value = std::variant<bool, std::int64_t, double, std::string>;

  std::string name;
  std::string help;
  std::string allowed;
  std::function<Value()> get;
  // Parses text as people type it; an InputError has the name, the value and what is allowed.
  std::function<void(std::string_view)> set;

  // The value as text that set() reads back exactly.
  std::string text() const;
};

// The one declaration of options that serves C++, the command line, TOML, Python and the manual.
// A struct gives each field its default, and a `declare(OptionTable&)` with the rest. The table
// refers to the fields, which must outlive it. An empty optional means "auto".
class OptionTable {
 public:
  // For int, std::int64_t, double, and optionals of those.
  template <class Number>
  void add(std::string name, Number& field, const Range& range, std::string help);
  void add(std::string name, bool& field, std::string help);
  void add(std::string name, std::optional<bool>& field, std::string help);
  void add(std::string name, std::string& field, std::string help);

  // `words` name the enumerators 0, 1, ...
  template <class Enum>
  void add_choice(const std::string& name, Enum& field, const std::vector<std::string>& words,
                  const std::string& help) {
    static_assert(std::is_enum_v<Enum>);
    add_words(
        name, [&field] { return static_cast<std::size_t>(field); },
        [&field](std::size_t index) { field = static_cast<Enum>(index); }, words, help);
  }

  const std::vector<Option>& options() const { return options_; }

  // Dashes in `name` count as underscores. Null if there is no such option.
  const Option* find(std::string_view name) const;

  // An unknown name is an InputError that suggests the nearest known one.
  void set(std::string_view name, std::string_view text) const;

  // Checks fields that were assigned directly.
  void validate() const;

 private:
  void add_words(std::string name, std::function<std::size_t()> get,
                 std::function<void(std::size_t)> set, std::vector<std::string> words,
                 std::string help);

  std::vector<Option> options_;
};

// Returns `options` if every field is in range.
template <class Options>
Options validated(Options options) {
  OptionTable table;
  options.declare(table);
  table.validate();
  return options;
}

// "; did you mean X?" if one of `known` is close to `name`; else empty.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

}  // namespace hindsight
