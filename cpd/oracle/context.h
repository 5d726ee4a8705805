#pragma once

#include <cstdint>

#include "cpd/oracle/ground.h"
#include "cpd/oracle/scale.h"

namespace chase::oracle {

/// What every operation on a tree needs beside the tree.
template <class W>
struct Context {
  const Ground& ground;
  const Scale<W>& scale;
  bool avx2;
  std::uint64_t& work;  ///< Counts the rows that are made or scanned.

  W weight(Ground::Id from, Move move) const {
    return scale.weight(move, ground.factor(from, move));
  }
};

}  // namespace chase::oracle
