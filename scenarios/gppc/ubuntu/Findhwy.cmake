chase_find_plainly(hwy hwy/highway.h hwy::hwy)
