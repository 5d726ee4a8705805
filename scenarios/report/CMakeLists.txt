# From the rows of runs.csv to a page, with its tables and figures.
include(${PROJECT_SOURCE_DIR}/scenarios/embed.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(chase_report ${sources})
chase_embed(chase_report HEADER report_files.h NAMESPACE chase::report FILES page.css page.js)
target_link_libraries(chase_report
  PRIVATE chase_runs fmt::fmt nlohmann_json::nlohmann_json)
