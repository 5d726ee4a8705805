#include "scenarios/cli/program.h"

int main(int argc, char** argv) { return chase::cli::run_main(argc, argv); }
