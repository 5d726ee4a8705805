#include "cpd/harness/limit_setting.h"

#include <stdexcept>

namespace chase {

Limit read_limit(const Setting& setting) {
  const std::string& text = setting.text();
  try {
    return parse_limit(text);
  } catch (const std::invalid_argument& error) {
    setting.fail(error.what());
  }
}

Parameter limit_parameter() {
  return Parameter::value("limit", R"(on each decision: "none", "3us" or "500exp")", "LIMIT",
                          read_limit, false);
}

Parameter overrun_parameter() {
  return Parameter::choice("overrun", "what becomes of a decision past its limit",
                           {"count", "forfeit"});
}

Limit limit_from(const Arguments& arguments) {
  const Setting* limit = arguments.given("limit");
  return limit != nullptr ? read_limit(*limit) : Limit{};
}

Overrun overrun_from(const Arguments& arguments) {
  return arguments.choice("overrun") == "forfeit" ? Overrun::forfeit : Overrun::count;
}

}  // namespace chase
