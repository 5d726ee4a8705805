#include "scenarios/sweep/recipe.h"

#include <set>

#include <nlohmann/json.hpp>

#include "cpd/support/input_file.h"
#include "cpd/support/text.h"
#include "scenarios/sweep/code.h"
#include "scenarios/sweep/sha256.h"

namespace chase::sweep {
namespace {

Json hash_inputs(const Experiment& experiment) {
  Json inputs = Json::array();
  std::set<std::string> seen;
  for (const std::string& path : experiment.input_files()) {
    if (!seen.insert(path).second) continue;
    inputs.push_back({{"path", path}, {"sha256", sha256(read_file(path))}});
  }
  return inputs;
}

Json hash_agents(const Experiment& experiment, Side side, const std::string& program) {
  Json hashes = Json::object();
  for (const std::string& name : experiment.agents(side)) {
    if (!hashes.contains(name)) hashes[name] = code_of(side, name, program);
  }
  return hashes;
}

}  // namespace

Json recipe_of(const Experiment& experiment, const std::string& program) {
  const Json inputs = hash_inputs(experiment);
  const Json code{{"program", program},
                  {"hunters", hash_agents(experiment, Side::hunter, program)},
                  {"prey", hash_agents(experiment, Side::prey, program)}};
  std::string all = concat(program, experiment.settings());
  for (const Json& input : inputs) all += input.at("sha256").get<std::string>();
  for (const char* side : {"hunters", "prey"}) {
    for (const Json& hash : code.at(side)) all += hash.get<std::string>();
  }
  return {{"fingerprint", sha256(all).substr(0, 16)}, {"inputs", inputs}, {"code", code}};
}

}  // namespace chase::sweep
