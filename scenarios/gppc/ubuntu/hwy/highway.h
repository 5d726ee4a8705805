// Highway 0.16, with the two operations that Chase uses and it lacks. Highway includes this file
// once for each instruction set, hence the guard that toggles.
#include_next <hwy/highway.h>

#if defined(CHASE_OLD_HIGHWAY_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CHASE_OLD_HIGHWAY_H
#undef CHASE_OLD_HIGHWAY_H
#else
#define CHASE_OLD_HIGHWAY_H
#endif

HWY_BEFORE_NAMESPACE();
namespace hwy::HWY_NAMESPACE {

template <class V>
HWY_API V Or3(V a, V b, V c) {
  return Or(a, Or(b, c));
}

// Only maps whose distances pass 32 bits come here, so it may be slow.
#if HWY_TARGET != HWY_SCALAR
template <class V>
requires(sizeof(TFromV<V>) == 8 && !IsFloat<TFromV<V>>()) HWY_API V operator*(V a, V b) {
  const DFromV<V> tag;
  HWY_ALIGN TFromV<V> products[MaxLanes(tag)];
  HWY_ALIGN TFromV<V> factors[MaxLanes(tag)];
  Store(a, tag, products);
  Store(b, tag, factors);
  for (size_t lane = 0; lane < MaxLanes(tag); ++lane) products[lane] *= factors[lane];
  return Load(tag, products);
}
#endif

}  // namespace hwy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
