#pragma once

/// Adds the entry that `function()` returns to a Registry named `registry`, and declares the
/// function, so that an algorithm needs no header. An entry that added itself from its own file
/// would be dropped from a static library, since nothing would refer to it.
#define CHASE_REGISTER(function)               \
  extern decltype(registry)::Entry function(); \
  registry.add(function())
