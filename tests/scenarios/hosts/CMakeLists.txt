# The program inside a host that has taken up the user's locale, for test_ordinary_files.py.
add_executable(chase_locale_host locale_host.cpp)
target_link_libraries(chase_locale_host PRIVATE chase_cli)
set_target_properties(chase_locale_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
