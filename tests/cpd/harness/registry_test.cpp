#include "cpd/harness/registry.h"

#include <gmock/gmock.h>

#include <stdexcept>

namespace chase {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Formulas = Registry<double, int>;

Formulas formulas() {
  Formulas registry("formula");
  registry.add({"line",
                "",
                {{"slope", "", 1, 0, 10, 2}, {"offset", "", 5, 0, 100}},
                [](int x, const Arguments& arguments) {
                  return std::make_unique<double>(arguments.at("slope") * x +
                                                  arguments.at("offset"));
                }});
  return registry;
}

TEST(Registry, ParametersFollowTheNameAndTheRestKeepTheirDefaults) {
  EXPECT_EQ(*formulas().choose("line").make(4), 9);
  EXPECT_EQ(*formulas().choose("line:slope=0.25").make(4), 6);
  EXPECT_EQ(*formulas().choose("line:offset=0:slope=3").make(4), 12);
  EXPECT_EQ(formulas().choose("line:slope=0.07").name, "line:slope=0.07");
}

TEST(Registry, AMistakeIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"lien", "unknown formula 'lien'; did you mean 'line'?"},
      {"line:slop=1", "did you mean 'slope'?"},
      {"line:slope", "expected NAME=VALUE"},
      {"line:", "expected NAME=VALUE"},
      {"line:slope=11", "from 0 to 10"},
      {"line:slope=steep", "not 'steep'"},
      {"line:slope=0.125", "at most 2 decimals"},
      {"line:offset=1.5", "a whole number"},
      {"line:slope=1:slope=2", "given twice"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { formulas().choose(mistake.first); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(mistake.second)));
  }
}

TEST(Registry, ANameThatIsTakenOrCannotBeTypedIsRefused) {
  for (const char* name : {"line", "", "a:b", "a,b"}) {
    EXPECT_THROW(formulas().add({name, "", {}, {}}), std::invalid_argument) << name;
  }
}

TEST(Registry, AnAuthorsMistakeInAParameterIsNamed) {
  const Formulas::Entry half{"half", "", {{"share", "", 0.5, 0, 1}}, {}};
  EXPECT_THAT([&] { formulas().add(half); }, ThrowsMessage<std::invalid_argument>(HasSubstr(
                                                 "the default of share must be a whole number")));
  EXPECT_THAT([] { Arguments().at("slop"); },
              ThrowsMessage<std::out_of_range>(HasSubstr("'slop'")));
}

}  // namespace
}  // namespace chase
