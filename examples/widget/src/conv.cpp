#include "conv.hpp"

// The vectorised kernel rounds wrongly for half precision.
#define WORKAROUND_ISSUE_7 1

// Padding was not zeroed by old drivers.
#define WORKAROUND_ISSUE_3 0

// The compiler spills registers when this loop is unrolled.
#define WORKAROUND_SWDEV_4711 (SDK_VERSION < 60200)

#define WORKAROUND_SLOW_START 1

Kernel choose_kernel(const Problem& problem)
{
#if WORKAROUND_ISSUE_7
    if(problem.is_half())
        return Kernel::scalar;
#endif
#if WORKAROUND_ISSUE_3
    zero_padding(problem);
#endif
#if WORKAROUND_SLOW_START
    warm_up();
#endif
    return WORKAROUND_SWDEV_4711 ? Kernel::rolled : Kernel::unrolled;
}
