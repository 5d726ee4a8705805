#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cpd/harness/limit.h"
#include "cpd/harness/setting.h"
#include "scenarios/report/statistics.h"

// What manifest.json adds to the rows. An absent text is empty, and an absent number kNone.
namespace chase::report {

struct MapRecord {
  std::string name, path, domain;
  double moves, width, height, nodes, runs;
  double file_bytes, memory_bytes, build_seconds, build_cpu_seconds;
  double published_nodes, published_megabytes, published_cpu_minutes;
};

struct PublishedOverrun {
  std::string domain, hunter;
  Limit limit;
  double percent;
};

struct VariantRecord {
  std::string name;
  std::map<std::string, double> published;
};

struct SceneRecord {
  std::string name;
  std::vector<std::string> metrics;
  std::vector<VariantRecord> variants;
};

struct Curve {
  std::string label;
  std::vector<std::pair<double, double>> points;
};

/// A suite's [[figure]]; docs/reference/experiments.md has the keys.
struct FigureRequest {
  enum class Kind : std::uint8_t { scatter, series, cost };

  Kind kind;
  std::string scene, x, y;
  std::vector<std::string> variants;
  std::string name, title, caption, x_label, y_label;
  bool log_x, log_y;
  double x_max;
  std::vector<Curve> curves;
};

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

struct Manifest {
  std::string title, baseline;
  std::vector<std::string> notes;
  bool complete = true;
  std::vector<std::string> machines;  ///< Each in words, where the rows come from unlike ones.
  /// The hunters that ran together, where the rows come from separate runs.
  std::vector<std::vector<std::string>> batches;
  double clock_floor_ns = kNone;
  NamedTexts provenance;  ///< The build, the machine and the seeds, in words.
  NamedTexts inputs;      ///< Paths and their hashes.
  NamedTexts skipped;     ///< Names and reasons.
  std::vector<MapRecord> maps;
  std::vector<PublishedOverrun> published;
  std::vector<SceneRecord> scenes;
  std::vector<FigureRequest> figures;
};

/// Refuses a suite's [[figure]], on its own line, if a manifest with its `json` would be refused.
void check_figure(const Setting& table, const std::string& json);

/// Throws InputError for a file that is malformed or newer than this reader.
Manifest read_manifest(const std::filesystem::path& path);

}  // namespace chase::report
