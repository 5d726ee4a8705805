#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cpd/database/database.h"

namespace chase {

/// Exact shortest paths on a map whose cells close, open and change their costs. One router serves
/// any number of units. Const calls may run on many threads at once, but not during an edit.
///
/// An answer depends only on the cells as they now are: not on the platform, nor on earlier edits
/// or queries. Of equally good moves, a diagonal is preferred, and then the lower value of Move.
class Router {
 public:
  static constexpr int kWidestUnit = 16;

  /// The map's blocked cells are walls, and its terrain costs are kept.
  Router(const Map& map, Moves moves);

  /// From the database's map and moves.
  explicit Router(const Database& database);

  /// A copy is cheap: the two share all that neither has edited since.
  Router(const Router& other);
  Router& operator=(const Router& other);
  Router(Router&& other) noexcept;
  Router& operator=(Router&& other) noexcept;
  ~Router();

  // An edit takes a cell, or two opposite corners of a rectangle, both included. It throws
  // std::invalid_argument, and changes nothing, if one is off the map.

  /// A closed cell cannot be entered, nor its corner cut, but it can be left. A wall stays a wall.
  void close(Cell cell) { close(cell, cell); }
  void close(Cell corner, Cell opposite);

  /// Opens closed cells and walls alike.
  void open(Cell cell) { open(cell, cell); }
  void open(Cell corner, Cell opposite);

  /// A step costs its length times the mean of its two cells' costs. A cost is rounded to
  /// hundredths, and stays through closing and opening. Throws too unless it is from 0.01 to 655.
  void set_cost(Cell cell, double cost) { set_cost(cell, cell, cost); }
  void set_cost(Cell corner, Cell opposite, double cost);

  /// Does now the work that edits, or a new size of unit, leave for the next query that needs it.
  void update(int size = 1) const;

  /// False for a closed cell, a wall, and off the map.
  bool passable(Cell cell) const;

  /// False for a wall.
  bool closed(Cell cell) const;

  /// Throws std::invalid_argument off the map.
  double cost(Cell cell) const;

  /// The map as it now is, with closed cells blocked.
  Map map() const;
  Moves moves() const;

  std::size_t memory_bytes() const;

  // A unit covers a square of `size` cells a side. Its place is the top left one, and costs what
  // the dearest does. Queries throw std::invalid_argument unless the size is from 1 to kWidestUnit.

  /// Move::none if the cells are equal, if either is a wall or off the map, or if no path exists.
  Move first_move(Cell from, Cell to, int size = 1) const;

  /// The cells that first moves lead through, both ends included; empty if there is no path.
  std::vector<Cell> path(Cell from, Cell to, int size = 1) const;

  /// The cost of a shortest path.
  std::optional<double> distance(Cell from, Cell to, int size = 1) const;

  /// The same for many pairs, of which those with the same goal share their work. They answer as
  /// many as there is room for.
  void first_moves(std::span<const CellPair> pairs, std::span<Move> moves, int size = 1) const;
  void distances(std::span<const CellPair> pairs, std::span<std::optional<double>> distances,
                 int size = 1) const;

  /// The goal with the cheapest path, and of several such the first; nothing if none has a path.
  std::optional<Cell> nearest_goal(Cell from, std::span<const Cell> goals, int size = 1) const;

  /// For each start that there is room for, the first move toward whichever goal is nearest.
  void first_moves_to_nearest(std::span<const Cell> starts, std::span<const Cell> goals,
                              std::span<Move> moves, int size = 1) const;

  /// Of the cells that `from` can reach, itself included, the nearest to `goal` as the crow flies.
  /// Ties go to the cheaper path, and then row by row. Nothing if `from` is a wall or off the map.
  std::optional<Cell> nearest_reachable(Cell from, Cell goal, int size = 1) const;

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace chase
