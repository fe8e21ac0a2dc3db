// Parsing is mostly allocation, and mimalloc makes it a third faster.
#include <mimalloc-new-delete.h>
#include <sys/prctl.h>

namespace {

// mimalloc asks for huge pages, which more than double what a busy server's heap holds and save no time that shows.
[[gnu::constructor]] void use_small_pages() { prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); }

}  // namespace
