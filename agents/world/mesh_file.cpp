#include "agents/world/mesh_file.h"

#include <tiny_obj_loader.h>

#include <Eigen/Geometry>

#include "agents/world/shapes_file.h"
#include "cpd/support/line_reader.h"

namespace chase::agents {
namespace {

using Fields = std::vector<std::string_view>;

constexpr FileFormat kMeshFormat{"an OBJ mesh", 256 * kMiB};
constexpr std::size_t kMostVertices = 1'000'000;
constexpr std::size_t kMostFaceCorners = 1000;

// The statements that say nothing of where one can walk. Any other may be a spoilt vertex, whose
// loss would shift every face.
bool is_passed_over(std::string_view keyword) {
  static const Fields keywords = words(
      "vt vn vp vc vw t p l o g s mg mtllib usemtl maplib usemap bevel lod c_interp d_interp "
      "shadow_obj trace_obj ctech stech cstype deg bmat step curv curv2 surf parm trim hole scrv "
      "sp end con call csh");
  return std::ranges::find(keywords, keyword) != keywords.end();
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

// tinyobjloader reads a bad number as 0 and drops a bad face, so it is given only checked lines.
class Checker {
 public:
  Checker(Input input, const Eigen::Affine3f& placement)
      : reader_(std::move(input), kMeshFormat), placement_(placement) {}

  std::string vertices_and_faces() && {
    while (next_statement()) {
      const Fields fields = words(statement_);
      if (fields.empty()) continue;
      const std::string keyword = lower_case(fields[0]);
      if (keyword == "v") {
        add_vertex(fields);
      } else if (keyword == "f") {
        add_face(fields);
      } else if (!is_passed_over(keyword)) {
        reader_.fail("expected a statement of an OBJ mesh, but found " + quote(statement_));
      }
    }
    if (faces_.empty()) throw InputError({reader_.location().file}, "this mesh has no face");
    if (highest_ > count_) {
      throw InputError(highest_at_,
                       concat("there is no vertex ", highest_, "; the file has ", count_));
    }
    return vertices_ + faces_;
  }

 private:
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
    vertices_.append("v ")
        .append(fields[1])
        .append(" ")
        .append(fields[2])
        .append(" ")
        .append(fields[3])
        .append("\n");
    points_.push_back(placement_ * point);
    ++count_;
  }

  void add_face(const Fields& fields) {
    if (fields.size() < 4) reader_.fail("a face needs three vertices");
    require_at_most(fields.size() - 1, kMostFaceCorners, "corners in a face");
    triangles_ += fields.size() - 3;
    require_at_most(triangles_, kMostTriangles, "triangles");
    faces_ += 'f';
    std::vector<Eigen::Vector3f> corners;
    for (const std::string_view field : std::span(fields).subspan(1)) {
      const int written =
          reader_.number<int>(field.substr(0, field.find('/')), "a vertex's number");
      const int index = written < 0 ? count_ + 1 + written : written;
      if (index < 1) reader_.fail(concat("there is no vertex ", written));
      if (index > highest_) highest_at_ = reader_.location();
      highest_ = std::max(highest_, index);
      faces_.append(" ").append(std::to_string(index));
      if (index <= count_) corners.push_back(points_[index - 1]);
    }
    if (corners.size() > 3 && corners.size() == fields.size() - 1 &&
        is_tangled(flattened(corners))) {
      reader_.fail("this face crosses itself");
    }
    faces_ += '\n';
  }

  LineReader reader_;
  const Eigen::Affine3f& placement_;
  std::string statement_;
  std::string vertices_;
  std::string faces_;
  std::vector<Eigen::Vector3f> points_;
  std::size_t triangles_ = 0;
  int count_ = 0;
  int highest_ = 0;
  Location highest_at_;
};

}  // namespace

Mesh read_mesh(const Setting& table) {
  table.allow_only({"name", "file", "up", "scale", "turn", "offset", "steepest"});
  return parse_mesh(Input::open(table.at("file").path()), table);
}

Mesh parse_mesh(Input input, const Setting& table) {
  const std::string name = input.name();
  const Eigen::Affine3f placement = read_placement(table);
  Mesh mesh{.steepest = radians(real_or(table, "steepest", 45, 1, 80))};
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(Checker(std::move(input), placement).vertices_and_faces(), "")) {
    throw InputError({name}, std::string(trim(reader.Error())));
  }
  const auto corner = [&](const tinyobj::index_t& index) {
    const std::size_t first = 3 * static_cast<std::size_t>(index.vertex_index);
    const Eigen::Vector3f at = placement * Eigen::Vector3f(&reader.GetAttrib().vertices[first]);
    return Vec3{at.x(), at.y(), at.z()};
  };
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    const std::vector<tinyobj::index_t>& indices = shape.mesh.indices;
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
      mesh.triangles.push_back(
          {corner(indices[i]), corner(indices[i + 1]), corner(indices[i + 2])});
    }
  }
  return mesh;
}

}  // namespace chase::agents
