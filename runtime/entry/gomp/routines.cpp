// The OpenACC routines under libgomp's symbol versions. Each ends in a jump to libofframp's routine
// of the same name, which so sees the program's own return address.
#include "entry/gomp/routines.h"

#include "base/linkage.h"

#include <dlfcn.h>

#define OFFRAMP_FORWARD(result, name, parameters, arguments)                                       \
  OFFRAMP_PUBLIC result name parameters { return own_##name arguments; }
OFFRAMP_GOMP_ROUTINES(OFFRAMP_FORWARD)

/// A tool defines this. Ours must not hide that of a library that comes later in the search.
OFFRAMP_PUBLIC void acc_register_library(acc_callback_reg add, acc_callback_reg remove,
                                         acc_callback_lookup_func lookUp) {
  void *next = dlsym(RTLD_NEXT, __func__);
  if (next && next != dlvsym(RTLD_NEXT, __func__, "OACC_2.5.1"))
    reinterpret_cast<decltype(&acc_register_library)>(next)(add, remove, lookUp);
}
