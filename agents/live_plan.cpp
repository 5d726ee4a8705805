#include "agents/live_plan.h"

#include <utility>

namespace chase::live {

Value::Value(const char* text) : content_(std::string(text)) {}
Value::Value(std::string text) : content_(std::move(text)) {}
Value::Value(std::initializer_list<Value> items) : content_(List(items)) {}
Value::Value(List items) : content_(std::move(items)) {}
Value::Value(Keys table) : content_(std::move(table)) {}
Value::Value(Point point) : Value{point.x, point.y} {}

Value::Value(const Box& box)
    : Value(Keys{{"box", {box.corner.x, box.corner.y, box.opposite.x, box.opposite.y}}}) {}

Value::Value(const Disc& disc)
    : Value(Keys{{"disc", {disc.middle.x, disc.middle.y, disc.radius}}}) {}

Value::Value(const Polygon& polygon)
    : Value(Keys{{"polygon", List(polygon.corners.begin(), polygon.corners.end())}}) {}

Value::Value(const Line& line)
    : Value(Keys{{"line", List(line.points.begin(), line.points.end())}}) {}

}  // namespace chase::live
