#include "agents/crowds/gates.h"

#include <algorithm>

namespace chase::agents {

// The line itself counts to the left, so a stride that ends on it is counted once.
int passage(const Segment& before, const Segment& after, const Segment& stride) {
  const int was_left = cross(before.to - before.from, stride.from - before.from) >= 0 ? 1 : 0;
  const Vec2 along = after.to - after.from;
  const int is_left = cross(along, stride.to - after.from) >= 0 ? 1 : 0;
  const float place = dot(stride.to - after.from, along);
  return place >= 0 && place < length_squared(along) ? is_left - was_left : 0;
}

void GateCount::add(AgentId id, std::size_t gate, int way, const Segment& line, Vec2 at) {
  Record& record = agents_[id];
  if (record.gate == gate && record.way == -way) {
    record = {.passages = record.passages - 1};
  } else {
    record = {record.passages + 1, way, gate, at, unit(line.to - line.from)};
  }
}

void GateCount::renew(AgentId id) {
  const std::uint32_t passages = id < agents_.size() ? agents_[id].passages : 0;
  past_passages_ += passages;
  past_through_ += passages > 0 ? 1 : 0;
  renew_entries(id, agents_);
}

void GateCount::settle(const Agents& agents) {
  constexpr float kClearRadii = 4;
  for (AgentId id = 0; Record & record : agents_) {
    const float depth = std::abs(cross(record.along, agents.position[id] - record.at));
    if (!agents.present(id) || depth > kClearRadii * agents.radius[id]) record.way = 0;
    ++id;
  }
}

std::size_t GateCount::passages() const {
  std::size_t all = past_passages_;
  for (const Record& record : agents_) all += record.passages;
  return all;
}

std::size_t GateCount::agents_through() const {
  return past_through_ +
         std::ranges::count_if(agents_, [](const Record& record) { return record.passages > 0; });
}

}  // namespace chase::agents
