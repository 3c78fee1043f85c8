// The pictures of a report, as SVG. mk/report.html has their styles.
#pragma once

#include "make/watch/accounts.h"

namespace rp {

// The inputs and the entries, with an arrow from each to those that read it.
std::string pipeline_graph(const Accounts& accounts);

// When each job ran, by stage. Its size does not grow with the number of jobs beyond what can be
// seen. Long pauses, such as between two runs, are cut out.
std::string job_timeline(const Accounts& accounts);

}  // namespace rp
