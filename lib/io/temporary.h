// The hidden name that a file has until it is complete: ".NAME.TAG.rp-tmp", beside its target.
#pragma once

#include "base/text.h"

namespace rp {

// The tag has no dot. By default it is the thread's id; another lets a later process go on with
// the file.
std::string temporary_name(const std::string& target, std::string_view tag = "");
bool is_temporary_name(std::string_view name);

// Removes what killed processes have left under the temporary names of these files.
void remove_temporaries(const Strings& targets);

}  // namespace rp
