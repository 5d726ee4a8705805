#pragma once

// The hints that the hot paths give to GCC and Clang. Any other compiler gets standard C++, with
// the same answers.
#ifdef __GNUC__

#define CHASE_INLINE [[gnu::always_inline]]

/// For a function that stands alone, with all that it calls compiled into it.
#define CHASE_WHOLE [[gnu::noinline, gnu::flatten]]

#define CHASE_PRAGMA(text) _Pragma(#text)
#define CHASE_UNROLL(count) CHASE_PRAGMA(GCC unroll count)
#define CHASE_PREFETCH(address) __builtin_prefetch(address)

/// Keeps the branch that it stands in from becoming a conditional move or a plain store.
#define CHASE_KEEP_BRANCH() asm volatile("")

/// What was stored before it is read again after it.
#define CHASE_RELOAD() asm volatile("" ::: "memory")

#define CHASE_HAS_VECTOR_TYPES

#ifdef __x86_64__
/// One function may use instructions that the rest of the program does not.
#define CHASE_HAS_X86_TARGETS
#endif

#else

#define CHASE_INLINE
#define CHASE_WHOLE
#define CHASE_UNROLL(count)
#define CHASE_PREFETCH(address) static_cast<void>(address)
#define CHASE_KEEP_BRANCH() static_cast<void>(0)
#define CHASE_RELOAD() static_cast<void>(0)

#endif
