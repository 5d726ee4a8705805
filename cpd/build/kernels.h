#pragma once

#include <string_view>
#include <type_traits>

#include "cpd/support/compiler.h"
#include "cpd/support/instruction_set.h"

// Which instruction sets Highway compiles the builder's kernels for, and the choice among them.
// This must be included before Highway is.

// A lower bit stands for a wider set.
#ifdef CHASE_AVX512
#define CHASE_TOO_WIDE (HWY_AVX3 - 1)
#else
#define CHASE_TOO_WIDE (HWY_AVX2 - 1)
#endif

// Each set takes long to compile, and few processors stop between SSE2 and AVX2. The kernels keep
// vectors in arrays, which those of unknown length do not allow.
#define HWY_DISABLED_TARGETS                                                                 \
  (CHASE_TOO_WIDE | HWY_SSE4 | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | \
   HWY_RVV)

#ifndef CHASE_HAS_X86_TARGETS
#define HWY_COMPILE_ONLY_STATIC
// Without this, Highway gives NEON code a target attribute, and GCC refuses arrays of vectors.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

/// A function of HWY_NAMESPACE, as compiled for instruction_set(). Highway's own choice is one for
/// the whole process, where it would also bind the host's other libraries.
#define CHASE_KERNEL(name) \
  choose_kernel(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))

namespace chase {

/// A kernel that was not compiled is null.
template <class Kernel>
Kernel* choose_kernel(Kernel* portable, std::type_identity_t<Kernel*> avx2,
                      std::type_identity_t<Kernel*> avx512) {
  const std::string_view set = instruction_set();
  if (set == "avx512" && avx512 != nullptr) return avx512;
  return set != "portable" && avx2 != nullptr ? avx2 : portable;
}

}  // namespace chase
