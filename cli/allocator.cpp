// Parsing is mostly allocation, and mimalloc makes it a third faster.
#include <mimalloc-new-delete.h>
