#include "agents/roadmap/node_index.h"

#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include <nanoflann.hpp>

namespace chase::agents {
namespace {

using Coordinates = std::array<float, 3>;

// Height counts double, since a node on another storey is seldom of use.
Coordinates coordinates(const World& world, Place place) {
  return {place.at.x, place.at.y, world.has_storeys() ? 2 * world.height_at(place) : 0};
}

}  // namespace

// What nanoflann asks of a set of points.
struct NodeCloud {
  NodeCloud(const World& world, std::span<const Place> places, std::span<const NodeId> ids) {
    for (const NodeId id : ids) points.push_back(coordinates(world, places[id]));
  }

  std::vector<Coordinates> points;

  std::size_t kdtree_get_point_count() const { return points.size(); }
  float kdtree_get_pt(std::size_t index, std::size_t axis) const { return points[index][axis]; }
  template <class Bounds>
  bool kdtree_get_bbox(Bounds& /*bounds*/) const {
    return false;
  }
};

// Finds the one nearest point in constant time, wherever one is within a few cells.
class NearestNodeGrid {
 public:
  NearestNodeGrid(const Box& box, const NodeCloud& cloud, std::span<const NodeId> ids)
      : cells_(Cells::about(box, cloud.points.size())),
        first_(cells_.count() + 1),
        entries_(cloud.points.size()) {
    const auto cell_of = [&](const Coordinates& at) { return cells_.index({at[0], at[1]}); };
    for (const Coordinates& at : cloud.points) ++first_[cell_of(at)];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    for (std::size_t index = 0; const Coordinates& at : cloud.points) {
      entries_[--first_[cell_of(at)]] = {at, ids[index++]};
    }
  }

  std::optional<NodeId> nearest(const Coordinates& point) const {
    const std::optional<NodeId> near = nearest_within(point, cells_.side());
    return near ? near : nearest_within(point, 3 * cells_.side());
  }

 private:
  std::optional<NodeId> nearest_within(const Coordinates& point, float reach) const {
    const int left = cells_.column(point[0] - reach);
    const int right = cells_.column(point[0] + reach);
    float least = square(reach);
    NodeId best = 0;
    for (int row = cells_.row(point[1] - reach); row <= cells_.row(point[1] + reach); ++row) {
      for (std::uint32_t i = first_[cells_.index(left, row)];
           i < first_[cells_.index(right, row) + 1]; ++i) {
        const auto& [at, id] = entries_[i];
        const float gap =
            square(at[0] - point[0]) + square(at[1] - point[1]) + square(at[2] - point[2]);
        best = gap < least ? id : best;
        least = std::min(least, gap);
      }
    }
    return least < square(reach) ? std::optional(best) : std::nullopt;
  }

  Cells cells_;
  std::vector<std::uint32_t> first_;
  std::vector<std::pair<Coordinates, NodeId>> entries_;
};

struct NodeIndex::Tree {
  Tree(const World& of, std::span<const Place> places, std::vector<NodeId> chosen)
      : world(of),
        ids(std::move(chosen)),
        cloud(of, places, ids),
        grid(of.bounds(), cloud, ids),
        index(3, cloud) {}

  const World& world;
  std::vector<NodeId> ids;
  NodeCloud cloud;
  NearestNodeGrid grid;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, NodeCloud>, NodeCloud, 3>
      index;
};

NodeIndex::NodeIndex(const World& world, std::span<const Place> places, std::vector<NodeId> ids)
    : tree_(std::make_unique<Tree>(world, places, std::move(ids))) {}

NodeIndex::~NodeIndex() = default;

std::span<NodeId> NodeIndex::nearest(Place place, std::span<NodeId> room) const {
  std::array<float, kMostNearest> distances;
  const Coordinates point = coordinates(tree_->world, place);
  if (const auto id = room.size() == 1 ? tree_->grid.nearest(point) : std::nullopt) {
    room[0] = *id;
    return room;
  }
  const std::span<NodeId> found = room.first(tree_->index.knnSearch(
      point.data(), std::min(room.size(), kMostNearest), room.data(), distances.data()));
  for (NodeId& id : found) id = tree_->ids[id];
  return found;
}

std::vector<NodeId> usable_nodes(const World& world, std::span<const Place> places,
                                 float clearance) {
  std::vector<NodeId> ids;
  for (NodeId id = 0; id < places.size(); ++id) {
    if (world.fits(places[id], clearance)) ids.push_back(id);
  }
  return ids;
}

}  // namespace chase::agents
