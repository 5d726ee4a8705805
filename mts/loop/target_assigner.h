#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cpd/harness/assignment.h"
#include "cpd/search/wavefront.h"
#include "mts/conditions.h"
#include "mts/world.h"

namespace chase::mts {

/// Gives an Assigner the distances between hunters and prey, and says how far they have drifted.
class TargetAssigner {
 public:
  /// Loads the distance index, unless the teamwork is by search. It searches too while the known
  /// map differs from the database.
  TargetAssigner(const World& world, const Teamwork& teamwork, std::span<const Cell> hunters,
                 std::span<const Cell> prey);

  void retire(std::size_t prey_id) { assigner_.retire(prey_id); }

  /// The id of each hunter's prey. `ids` are those of the free `prey`.
  const std::vector<std::optional<std::size_t>>& assign(const SearchGrid& known,
                                                        std::span<const Cell> hunters,
                                                        std::span<const Cell> prey,
                                                        std::span<const std::size_t> ids);

 private:
  Assigner::Cost look_up(Cell from, Cell to) const;
  Assigner::Cost move(Cell& cell, Cell to) const;
  void search_from(const SearchGrid& known, std::size_t prey_id);

  const World& world_;
  const Database* database_ = nullptr;
  bool looked_up_ = true;  // the last distances were the database's
  std::optional<Wavefront> wave_;
  std::vector<Assigner::Cost> searched_;  // by prey, then hunter
  Assigner assigner_;
  std::vector<Cell> hunters_;  // as of the last assignment
  std::vector<Cell> prey_;     // by id
};

}  // namespace chase::mts
