#include "tests/bench/battle.h"

#include <optional>

#include "cpd/grid/components.h"
#include "cpd/support/random.h"

namespace chase::bench {
namespace {

Cell any_of(std::span<const Cell> cells, Random& random) {
  return cells[random.below(cells.size())];
}

std::optional<Cell> wall_to_dig(const Map& map, Random& random) {
  for (std::size_t tries = 0; tries < map.cell_count(); ++tries) {
    const Cell cell = map.cell_at(random.below(map.cell_count()));
    if (!map.passable(cell) && map.legal_moves(cell, Moves::four) != 0) return cell;
  }
  return std::nullopt;
}

void add_square(const Map& map, Edit::Kind kind, Cell corner, int side, std::vector<Edit>& edits) {
  for (int i = 0; i < side * side; ++i) {
    const Cell cell{corner.x + i % side, corner.y + i / side};
    if (map.passable(cell)) edits.push_back({kind, cell});
  }
}

}  // namespace

std::vector<Edit> closures(const Map& map, double share) {
  const std::vector<Cell> cells = map.passable_cells();
  const auto count = static_cast<std::size_t>(share * static_cast<double>(cells.size()));
  std::vector<Edit> edits;
  for (const std::size_t i : Random(1).sample(cells.size(), count))
    edits.push_back({Edit::Kind::close, cells[i]});
  return edits;
}

std::vector<Edit> single_edits(Map map, std::size_t count) {
  const std::vector<Cell> cells = map.passable_cells();
  Random random(2);
  std::vector<Edit> edits;
  while (edits.size() < count) {
    const std::optional<Cell> wall =
        edits.size() % 2 == 1 ? wall_to_dig(map, random) : std::nullopt;
    const Cell cell = wall ? *wall : any_of(cells, random);
    edits.push_back({map.passable(cell) ? Edit::Kind::close : Edit::Kind::open, cell});
    map.set_passable(cell, !map.passable(cell));
  }
  return edits;
}

Battle::Battle(const Map& map, Moves moves, std::size_t targets, bool digging) {
  const Components components(map);
  const std::span<const Cell> land = components.largest();
  Random random(3);
  for (int i = 0; i < 15; ++i)
    add_square(map, Edit::Kind::swamp, any_of(land, random), 12, scenery);
  for (int i = 0; i < 100; ++i)
    add_square(map, Edit::Kind::close, any_of(land, random), 3, scenery);
  Router router(map, moves);
  make_edits(scenery, router);

  const Map built_on = router.map();
  const std::vector<Cell> free = built_on.passable_cells();
  std::vector<CellPair> pairs(kUnits);
  for (CellPair& pair : pairs) pair = {any_of(free, random), any_of(free, random)};
  Random diggers(4);
  for (std::size_t number = 0; number < kFrames; ++number) {
    Frame& frame = frames.emplace_back();
    if (number % 5 == 0) add_square(map, Edit::Kind::close, any_of(land, random), 3, frame.edits);
    if (const auto wall = digging ? wall_to_dig(map, diggers) : std::nullopt)
      frame.edits.push_back({Edit::Kind::open, *wall});
    make_edits(frame.edits, router);
    for (std::size_t i = 0; i < kUnits; ++i) {
      const Cell beside = step(pairs[i].to, kAllMoves[random.below(4)]);
      if (router.passable(beside)) pairs[i].to = beside;
      pairs[i].to = pairs[i % targets].to;
    }
    frame.pairs = pairs;
    for (auto& [from, to] : pairs) from = step(from, router.first_move(from, to));
  }
}

}  // namespace chase::bench
