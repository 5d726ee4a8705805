#include <vector>

#include "cpd/support/error.h"
#include "cpd/support/text.h"
#include "mts/files/route_file.h"
#include "mts/registry.h"

namespace chase::mts {
namespace {

class RecordedPrey final : public Prey {
 public:
  RecordedPrey(const World& world, Pace pace, const std::string& path)
      : Prey(pace), grid_(world.grid()), path_(path), steps_(parse_route(Input::open(path))) {}

  bool ignores_hunters() const override { return true; }

  void start(Cell cell, std::uint64_t /*seed*/) override {
    taken_ = 0;
    Cell at = cell;
    for (const auto& [move, line] : steps_) {
      if (move != Move::none && !contains(grid_.legal_moves(grid_.id(at)), move)) {
        throw InputError({path_, line}, concat("a prey that starts at ", cell, " cannot step from ",
                                               at, " to ", step(at, move), " with ",
                                               static_cast<int>(grid_.moves()), " moves"));
      }
      at = step(at, move);
    }
  }

  Move decide(const View& view) override {
    if (taken_ == steps_.size()) return Move::none;
    const Move move = steps_[taken_].move;
    const bool shut_out =
        move != Move::none && !contains(view.grid.legal_moves(view.grid.id(view.self)), move);
    if (shut_out) return Move::none;
    ++taken_;
    return move;
  }

 private:
  const SearchGrid& grid_;
  std::string path_;
  std::vector<RouteStep> steps_;
  std::size_t taken_ = 0;
};

}  // namespace

PreyRegistry::Entry recorded_prey() {
  return {"recorded", "replays the moves of a file, then stays",
          with_pace({{.name = "file", .help = "the file of moves", .is_path = true}}, 0),
          [](const World& world, const Arguments& arguments) {
            return std::make_unique<RecordedPrey>(world, pace_of(arguments),
                                                  arguments.path("file"));
          }};
}

}  // namespace chase::mts
