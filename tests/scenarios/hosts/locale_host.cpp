#include <clocale>
#include <locale>
#include <string_view>

#include "scenarios/program.h"

// Sets the locale of C and of C++, as a GUI toolkit or an interpreter does.
int main(int argc, char** argv) {
  constexpr int kLocaleNotTaken = 99;
  std::locale::global(std::locale(""));
  if (std::string_view(std::localeconv()->decimal_point) != ",") return kLocaleNotTaken;
  return chase::run_program(argc, argv);
}
