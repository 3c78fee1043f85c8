// Loads simdjson when it is first used. It exists only as a shared library, which with the C++
// library behind it takes longer to load than a small job takes to run, and many jobs never use it.
#include <dlfcn.h>
#include <simdjson.h>

#include "base/report.h"

namespace simdjson {

// All of the library that simdjson.h does not hold is reached through this one function.
internal::atomic_ptr<const implementation>& get_active_implementation() {
  static auto& active = []() -> auto& {
    void* library = dlopen(
#include "simdjson_name.inc"
        , RTLD_LAZY);
    void* own =
        library == nullptr ? nullptr : dlsym(library, "_ZN8simdjson25get_active_implementationEv");
    if (own == nullptr) {  // The callers are noexcept.
      rp::report(dlerror());
      std::_Exit(1);
    }
    return reinterpret_cast<decltype(&get_active_implementation)>(own)();
  }
  ();
  return active;
}

}  // namespace simdjson
