#pragma once

#include <optional>

#include "agents/flocking/ground_cells.h"
#include "agents/simulation/sketch.h"

namespace chase::agents {

/// Which cells of the free ground a group has seen.
class Coverage {
 public:
  /// `cell_size` and `enough`.
  static std::vector<Parameter> parameters(std::vector<Parameter> others);
  static std::vector<Metric> metrics(std::vector<Metric> others);

  /// Fails if the viewers have no sight.
  Coverage(const Simulation& simulation, GroupId viewers, const Arguments& arguments);

  /// Adds what the viewers see now. Call it once a step.
  void look(const Simulation& simulation);

  double share() const { return total_ > 0 ? 1 - static_cast<double>(unseen_.size()) / total_ : 1; }
  bool complete() const { return unseen_.empty(); }

  /// True also where there is nothing to see.
  bool seen(Vec2 point) const;

  /// The middle of a cell that nobody has seen. There must be one.
  Vec2 random_unseen(Random& random) const { return middle(unseen_[random.below(unseen_.size())]); }

  void report(Report& report) const;
  void draw(Sketch& sketch) const;

 private:
  static constexpr std::uint32_t kSeen = ~std::uint32_t{0};

  Vec2 middle(std::uint32_t index) const { return cells_.middle(cells_.map().cell_at(index)); }
  void strike(std::size_t index);

  GroupId viewers_;
  GroundCells cells_;
  double enough_;
  std::vector<std::uint32_t> unseen_;
  std::vector<std::uint32_t> slots_;  // each cell's place in `unseen_`
  double total_ = 0;
  std::optional<float> enough_at_;
};

/// A group's sight. Fails, at the group's line, if it has none.
float required_sight(const GroupPlan& plan);

}  // namespace chase::agents
