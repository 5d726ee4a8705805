#pragma once

#include "scenarios/observer.h"

namespace chase::cli {

/// Warns on standard error, and draws a bar with the time left there if that is a terminal.
const Observer& terminal();

/// Wipes the bar, if there is one.
void wipe_progress();

}  // namespace chase::cli
