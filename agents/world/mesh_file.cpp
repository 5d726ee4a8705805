#include "agents/world/mesh_file.h"

#include <Eigen/Geometry>
#include <stdexcept>
#include <utility>

#include "agents/world/overlay.h"
#include "agents/world/scene_tables.h"
#include "agents/world/shapes_file.h"
#include "cpd/support/line_reader.h"

namespace chase::agents {
namespace {

using Fields = std::vector<std::string_view>;

constexpr FileFormat kMeshFormat{"an OBJ mesh", 256 * kMiB};
constexpr std::size_t kMostVertices = 1'000'000;
constexpr std::size_t kMostFaceCorners = 1000;

// Exporters have statements of their own. What must not pass for one is a spoilt vertex, whose loss
// would shift every face, or a spoilt face.
bool is_passed_over(const std::string& keyword, std::size_t values) {
  const auto is_letter = [](char sign) { return sign >= 'a' && sign <= 'z'; };
  const auto is_plain = [&](char sign) {
    return is_letter(sign) || (sign >= '0' && sign <= '9') || sign == '_' || sign == '-';
  };
  if (!is_letter(keyword[0]) || !std::ranges::all_of(keyword, is_plain)) return false;
  if (keyword.size() == 1)
    return values < 3 || std::string_view("glopst").find(keyword) != keyword.npos;
  return (keyword[0] != 'v' && keyword[0] != 'f') || is_letter(keyword[1]);
}

// A face, seen along the axis nearest to the normal of its largest triangle.
Polygon flattened(const std::vector<Eigen::Vector3f>& corners) {
  Eigen::Vector3f normal = Eigen::Vector3f::Zero();
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const Eigen::Vector3f own = (corners[i - 1] - corners[0]).cross(corners[i] - corners[0]);
    if (own.squaredNorm() > normal.squaredNorm()) normal = own;
  }
  int axis = 0;
  normal.cwiseAbs().maxCoeff(&axis);
  Polygon polygon;
  polygon.reserve(corners.size());
  for (const Eigen::Vector3f& corner : corners) {
    polygon.push_back({corner[(axis + 1) % 3], corner[(axis + 2) % 3]});
  }
  return polygon;
}

Eigen::Affine3f read_placement(const Setting& table) {
  const Setting* up = table.find("up");
  const Setting* offset = table.find("offset");
  Eigen::Affine3f placement = Eigen::Affine3f::Identity();
  if (offset != nullptr) {
    const Vec3 shift = read_point_with_height(*offset);
    placement.translate(Eigen::Vector3f(shift.x, shift.y, shift.z));
  }
  const float turn = radians(real_or(table, "turn", 0, -360, 360));
  placement.rotate(Eigen::AngleAxisf(turn, Eigen::Vector3f::UnitZ()));
  placement.scale(real_or(table, "scale", 1, 1e-6F));
  if (up == nullptr || up->choice<bool>({{"y", true}, {"z", false}})) {
    placement.rotate((Eigen::Matrix3f() << 1, 0, 0, 0, 0, -1, 0, 1, 0).finished());
  }
  return placement;
}

class ObjReader {
 public:
  ObjReader(Input input, const Eigen::Affine3f& placement)
      : reader_(std::move(input), kMeshFormat), placement_(placement) {}

  std::vector<Triangle> triangles() && {
    while (next_statement()) {
      const Fields fields = words(statement_);
      if (fields.empty()) continue;
      const std::string keyword = lower_case(fields[0]);
      if (keyword == "v") {
        add_vertex(fields);
      } else if (keyword == "f") {
        add_face(fields);
      } else if (!is_passed_over(keyword, fields.size() - 1)) {
        reader_.fail("expected a statement of an OBJ mesh, but found " + quote(statement_));
      }
    }
    if (faces_.empty()) throw InputError({reader_.location().file}, "this mesh has no face");
    std::vector<Triangle> all;
    // Only now, since a face may come before its vertices.
    for (const Statement& face : faces_) cut_up(face, all);
    return all;
  }

 private:
  struct Statement {
    std::size_t line;
    std::vector<std::size_t> vertices{};  // from 1
  };

  // A backslash at its end joins a line to the next.
  bool next_statement() {
    statement_.clear();
    while (const auto line = reader_.next()) {
      statement_ += line->substr(0, line->find('#'));
      if (!statement_.ends_with('\\') || statement_.size() > kMeshFormat.longest_line) return true;
      statement_.back() = ' ';
    }
    return !statement_.empty();
  }

  void require_at_most(std::size_t count, std::size_t most, std::string_view things) const {
    if (count > most) reader_.fail(concat("a mesh may have at most ", most, ' ', things));
  }

  void add_vertex(const Fields& fields) {
    require_at_most(points_.size() + 1, kMostVertices, "vertices");
    if (fields.size() < 4) reader_.fail("a vertex needs three numbers");
    Eigen::Vector3f point;
    for (int axis = 0; axis < 3; ++axis) {
      std::string_view field = fields[axis + 1];
      if (field.starts_with('+')) field.remove_prefix(1);
      point[axis] = static_cast<float>(
          std::clamp(reader_.number<double>(field, "a coordinate"), -1e30, 1e30));
    }
    if (!((placement_ * point).cwiseAbs().maxCoeff() <= kFarthest)) {
      reader_.fail(concat("this vertex lies more than ", kFarthest, " from the origin"));
    }
    points_.push_back(placement_ * point);
  }

  void add_face(const Fields& fields) {
    if (fields.size() < 4) reader_.fail("a face needs three vertices");
    require_at_most(fields.size() - 1, kMostFaceCorners, "corners in a face");
    triangles_ += fields.size() - 3;
    require_at_most(triangles_, kMostTriangles, "triangles");
    Statement face{reader_.line()};
    for (const std::string_view field : std::span(fields).subspan(1)) {
      const int written =
          reader_.number<int>(field.substr(0, field.find('/')), "a vertex's number");
      const std::ptrdiff_t number = written < 0 ? std::ssize(points_) + 1 + written : written;
      if (number < 1) reader_.fail(concat("there is no vertex ", written));
      face.vertices.push_back(number);
    }
    faces_.push_back(std::move(face));
  }

  void cut_up(const Statement& face, std::vector<Triangle>& triangles) const {
    const auto fault = [&](const std::string& cause) {
      return InputError({reader_.location().file, face.line}, cause);
    };
    std::vector<Eigen::Vector3f> corners;
    for (const std::size_t number : face.vertices) {
      if (number > points_.size()) {
        throw fault(concat("there is no vertex ", number, "; the file has ", points_.size()));
      }
      corners.push_back(points_[number - 1]);
    }
    const Polygon outline = flattened(corners);
    if (is_tangled(outline)) throw fault("this face crosses itself");
    const auto corner = [&](std::size_t i) {
      return Vec3{corners[i].x(), corners[i].y(), corners[i].z()};
    };
    try {
      for (const auto& [a, b, c] : triangulate(outline)) {
        triangles.push_back({corner(a), corner(b), corner(c)});
      }
    } catch (const std::runtime_error& error) {
      throw fault(concat("this face cannot be cut into triangles (", error.what(), ')'));
    }
  }

  LineReader reader_;
  const Eigen::Affine3f& placement_;
  std::string statement_;
  std::vector<Eigen::Vector3f> points_;
  std::vector<Statement> faces_;
  std::size_t triangles_ = 0;
};

}  // namespace

Mesh read_mesh(const Setting& table) {
  allow_keys_of("[[world.mesh]]", table);
  return parse_mesh(Input::open(table.at("file").path()), table);
}

Mesh parse_mesh(Input input, const Setting& table) {
  const Eigen::Affine3f placement = read_placement(table);
  const float steepest = radians(real_or(table, "steepest", 45, 1, 80));
  return {ObjReader(std::move(input), placement).triangles(), steepest};
}

}  // namespace chase::agents
