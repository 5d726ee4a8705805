#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cpd/harness/parameters.h"

namespace chase {
namespace detail {

// The parts of Registry that are the same for every kind. Each throws as its caller says.
void check_new_entry(std::string_view kind, std::string_view name,
                     std::span<const Parameter> parameters, const std::vector<std::string>& names);
std::size_t place_of_name(std::string_view kind, std::string_view name,
                          const std::vector<std::string>& names);
Arguments arguments_after_name(std::string_view text, std::span<const Parameter> parameters);

/// Lets one thread choose an algorithm while another registers one.
std::recursive_mutex& registry_mutex();

}  // namespace detail

/// What a hunter asks its World for, which a sweep builds before it times anything. Each includes
/// those before it.
enum class Needs : std::uint8_t { nothing, database, distance_index };

/// The algorithms of one kind that users can ask for by name. Each is a `Product`, made for a
/// `Context`.
template <class Product, class Context>
class Registry {
 public:
  struct Entry {
    std::string name;
    std::string summary;
    std::vector<Parameter> parameters;
    std::function<std::unique_ptr<Product>(const Context&, const Arguments&)> make;
    std::vector<Metric> metrics{};  ///< What it adds to the results of a scene.
    Needs needs = Needs::database;  ///< Of a hunter.
  };

  /// An entry with its arguments.
  struct Choice {
    std::string name;  ///< As the user wrote it, with the parameters.
    std::function<std::unique_ptr<Product>(const Context&)> make;
    Needs needs = Needs::database;
    std::vector<std::string> files{};  ///< Those that its parameters name.
  };

  /// `kind` names the products in errors: "hunter".
  explicit Registry(std::string kind) : kind_(std::move(kind)) {}

  /// Throws std::invalid_argument for a name that is taken, or that no list could hold, and for a
  /// parameter that would refuse its own default.
  void add(Entry entry) {
    const std::scoped_lock lock(detail::registry_mutex());
    detail::check_new_entry(kind_, entry.name, entry.parameters, names());
    entries_.push_back(std::move(entry));
  }

  const std::vector<Entry>& entries() const { return entries_; }

  /// Reads "NAME" or "NAME:KEY=VALUE:KEY=VALUE". Throws std::invalid_argument, with the nearest
  /// name to a misspelt one.
  Choice choose(const std::string& text) const {
    const std::scoped_lock lock(detail::registry_mutex());
    const Entry& entry = find(text.substr(0, text.find(':')));
    const Arguments arguments = detail::arguments_after_name(text, entry.parameters);
    Choice choice{
        text,
        [make = entry.make, arguments](const Context& context) { return make(context, arguments); },
        entry.needs};
    for (const auto& path : arguments.paths) choice.files.push_back(path.second);
    return choice;
  }

  /// Throws std::invalid_argument, with the nearest name to a misspelt one.
  const Entry& find(std::string_view name) const {
    return entries_[detail::place_of_name(kind_, name, names())];
  }

 private:
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const Entry& entry : entries_) all.push_back(entry.name);
    return all;
  }

  std::string kind_;
  std::vector<Entry> entries_;
};

}  // namespace chase
