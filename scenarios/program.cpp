#include "scenarios/program.h"

#include "scenarios/cli/program.h"

namespace chase {

int run_program(int argc, const char* const* argv) { return cli::run_main(argc, argv); }

}  // namespace chase
