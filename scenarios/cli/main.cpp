#include "scenarios/program.h"

int main(int argc, char** argv) { return chase::run_program(argc, argv); }
