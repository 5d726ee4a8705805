#include "mts/pace.h"

namespace chase::mts {

std::vector<Parameter> with_pace(std::vector<Parameter> parameters, double default_rest) {
  parameters.push_back(
      {"rest", "stays put in every such round; 0 for never", default_rest, 0, 100'000});
  parameters.push_back({"speed", "its steps for each of a hunter's, rests aside", 1, 0.01, 4, 2});
  return parameters;
}

Pace pace_of(const Arguments& arguments) {
  return {.rest = arguments.whole("rest"), .speed = arguments.hundredths("speed")};
}

}  // namespace chase::mts
