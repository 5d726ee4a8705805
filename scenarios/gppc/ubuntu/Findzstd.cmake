chase_find_plainly(zstd zstd.h zstd::libzstd_shared)
