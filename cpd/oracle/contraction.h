#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#include "cpd/oracle/context.h"
#include "cpd/oracle/front.h"
#include "cpd/oracle/lanes.h"
#include "cpd/support/compiler.h"

namespace chase::oracle {

/// Makes a node's front and clique from the steps of its own cells and the cliques of its parts.
/// One of these serves for any number of nodes.
template <class W>
class Contraction {
 public:
  explicit Contraction(const Context<W>& context) : context_(context) {}

  void contract(const Frame& frame, Node<W>& node) {
    list_cells(frame, node);
    const std::size_t border = ids_.size() - own_.size();
    node.front = Front<W>(border, own_, runs_);
    node.clique = Clique<W>(ids_.first(border), context_.grid.id(frame.box.low));
    at_least(terms_, own_.size());
    at_least(rows_, own_.size());
    with_lanes<W>(context_.avx2, [&](auto lanes) {
      lanes.clear(node.front.links(), own_.size() * (ids_.size() + 1));
      lanes.clear(node.clique.weights(), node.clique.weight_count());
    });
    if (node.cut.line == Cut::Line::none) {
      add_leaf_steps(frame.box, node.front);
    } else {
      add_cut_steps(frame.box, node.cut, node.front);
    }
    with_lanes<W>(context_.avx2, [&](auto lanes) {
      for (const int side : {0, 1}) {
        if (node.parts[side])
          add_part(lanes, node.parts[side]->clique, runs_[side], node.front, node.clique);
      }
      eliminate(lanes, node.front);
      complete_rows(lanes, node.front);
      if (!own_.empty()) {
        lanes.lower_triangle(node.clique.weights(), border, node.front.row(0), node.front.size(),
                             node.front.links(), own_.size(), rows_.data());
      }
      node.heaviest = heaviest(node.front);
    });
    context_.work += node.front.size();
  }

 private:
  template <class Item>
  static std::span<Item> at_least(std::vector<Item>& store, std::size_t size) {
    if (store.size() < size) store.resize(std::max<std::size_t>(size, 256));
    return store;
  }

  void list_cells(const Frame& frame, const Node<W>& node) {
    const TileGrid& grid = context_.grid;
    const Box own = frame.box.own(node.cut);
    const Cell size = relative(frame.box.high, frame.box.low);
    const auto most_own = static_cast<std::size_t>(own.area());
    const std::span ids = at_least(id_store_, std::size_t{2} * (size.x + size.y + 3) + most_own);
    const std::span cells = at_least(cell_store_, most_own);
    const std::size_t border = list_border(grid, frame, ids.data());
    std::size_t count = 0;
    for (std::int32_t y = own.low.y; y < own.high.y; ++y) {
      TileGrid::Id id = grid.id({own.low.x, y});
      for (std::int32_t x = own.low.x; x < own.high.x; ++x, ++id) {
        cells[count] = relative({x, y}, frame.box.low);
        ids[border + count] = id;
        count += grid.open(id) ? 1 : 0;
      }
    }
    ids_ = ids.first(border + count);
    own_ = cells.first(count);
    for (const int side : {0, 1}) {
      runs_[side].clear();
      if (!node.parts[side]) continue;
      list_runs(node.parts[side]->clique.border(), grid.id(frame.box.part(node.cut, side).low),
                runs_[side]);
    }
  }

  void list_runs(std::span<const TileGrid::Id> part, TileGrid::Id corner,
                 std::vector<Run>& runs) const {
    const TileGrid::Id* const ids = ids_.data();
    for (std::uint32_t in_part = 0, in_parent = 0; in_part < part.size();) {
      while (ids[in_parent] != corner + part[in_part]) ++in_parent;
      const std::uint32_t first = in_part;
      for (; in_part < part.size() && ids[in_parent] == corner + part[in_part]; ++in_part)
        ++in_parent;
      runs.push_back({first, in_parent - (in_part - first), in_part - first});
    }
  }

  // Until complete_rows(), a row holds only the cells before its own.
  void add_leaf_steps(const Box& box, Front<W>& front) const {
    const TileGrid& grid = context_.grid;
    const TileGrid::Id first = grid.id({box.low.x - 1, box.low.y - 1});
    thread_local std::vector<std::uint16_t> scratch;  // each cell's place in the front, by id
    const std::span places = at_least(scratch, grid.id(box.high) - first + 1);
    for (std::size_t i = 0; i < ids_.size(); ++i)
      places[ids_[i] - first] = static_cast<std::uint16_t>(i);
    for (std::uint32_t i = 0; i < front.own(); ++i) {
      const TileGrid::Id id = ids_[front.border() + i];
      W* const row = front.row(i);
      for (unsigned left = grid.exits(id); left != 0; left &= left - 1) {
        const auto move = static_cast<Move>(std::countr_zero(left));
        row[places[grid.after(id, move) - first]] = context_.weight(id, move);
      }
    }
  }

  // Those along the cut, and out of the box at its ends. A step into a part is in its clique.
  void add_cut_steps(const Box& box, Cut cut, Front<W>& front) const {
    const TileGrid& grid = context_.grid;
    const Move back = cut.line == Cut::Line::column ? Move::north : Move::west;
    const std::span own = ids_.subspan(front.border());
    for (std::uint32_t i = 1; i < own.size(); ++i) {
      if (grid.after(own[i], back) == own[i - 1])
        front.row(i)[front.border() + i - 1] = context_.weight(own[i], back);
    }
    for (std::uint32_t i = 0; i < own.size(); ++i) {
      const Cell cell = absolute(own_[i], box.low);
      if (box.contains({cell.x - 1, cell.y - 1}) && box.contains({cell.x + 1, cell.y + 1}))
        continue;
      for (unsigned left = grid.exits(own[i]); left != 0; left &= left - 1) {
        const auto move = static_cast<Move>(std::countr_zero(left));
        if (box.contains(step(cell, move))) continue;
        const auto other = std::ranges::find(ids_, grid.after(own[i], move));
        front.row(i)[other - ids_.begin()] = context_.weight(own[i], move);
      }
    }
  }

  template <class L>
  CHASE_INLINE static void add_part(L /*lanes*/, const Clique<W>& part, std::span<const Run> runs,
                                    Front<W>& front, Clique<W>& clique) {
    const std::uint32_t border = front.border();
    const std::size_t stride = front.size();
    W* const own_rows = front.row(0);
    W* const weights = clique.weights();
    for (const Run& rows : runs) {
      for (const Run& columns : std::span(runs.data(), &rows + 1)) {
        const W* from = part.weights() + Clique<W>::row_start(rows.in_part) + columns.in_part;
        for (std::uint32_t i = 0; i < rows.size; from += rows.in_part + i, ++i) {
          const std::uint32_t place = rows.in_parent + i;
          W* const to = place < border ? weights + Clique<W>::row_start(place)
                                       : own_rows + (place - border) * stride;
          L::lower(to + columns.in_parent, &columns == &rows ? i : columns.size, from);
        }
      }
    }
  }

  // Lets each row's paths pass through the own cells after it.
  template <class L>
  CHASE_INLINE void eliminate(L /*lanes*/, Front<W>& front) {
    const std::size_t stride = front.size();
    W* const rows = front.row(0);
    Term<W>* const terms = terms_.data();
    for (std::uint32_t i = front.own(); i-- > 0;) {
      const std::uint32_t column = front.border() + i;
      std::size_t count = 0;
      W before = kNoPath<W>;
      const W* row = rows + i * stride;
      for (std::uint32_t via = i + 1, end = front.own(); via < end; ++via) {
        row += stride;
        const W weight = row[column];
        terms[count] = {weight, via};
        // As in needed_terms(), but only the row before holds all that this one does.
        count += weight < std::min<W>(kNoPath<W>, before + row[column + via - i - 1]) ? 1 : 0;
        before = weight;
      }
      if (count > 0) L::lower(rows + i * stride, column, rows, stride, terms, count);
    }
  }

  // And through those before it, whose rows are complete by then.
  template <class L>
  CHASE_INLINE void complete_rows(L /*lanes*/, Front<W>& front) {
    const std::size_t stride = front.size();
    for (std::uint32_t i = 0; i < front.own(); ++i) {
      W* const to_own = front.row(i) + front.border();
      const std::size_t count = needed_terms(to_own, front.links(), i, kNoPath<W>, terms_.data());
      L::lower(front.row(i), front.border() + i, front.row(0), stride, terms_.data(), count);
      W* const column = front.row(0) + front.border() + i;
      for (std::size_t j = 0; j < i; ++j) column[j * stride] = to_own[j];
      to_own[i] = 0;
      if (i > 0) front.links()[i - 1] = to_own[i - 1];
    }
  }

  CHASE_INLINE static W heaviest(const Front<W>& front) {
    W most = 0;
    for (const W weight : std::span(front.row(0), front.row(front.own())))
      most = std::max<W>(most, (weight + 1) & kNoPath<W>);  // which turns kNoPath into 0
    return most;
  }

  const Context<W>& context_;
  std::span<const TileGrid::Id> ids_;  // of the whole front
  std::span<const Cell> own_;
  std::vector<TileGrid::Id> id_store_;
  std::vector<Cell> cell_store_;
  std::array<std::vector<Run>, 2> runs_;
  std::vector<Term<W>> terms_;
  std::vector<const W*> rows_;
};

}  // namespace chase::oracle
