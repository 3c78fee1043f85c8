// The goals that show a pipeline to its user. Each returns its exit status.
#pragma once

#include <csignal>
#include <cstdlib>

#include "make/make_call.h"

namespace rp {

// For a goal that prints records. Make would report the SIGPIPE of `make cat | head` as a failure.
inline void end_quietly_on_closed_pipe() {
  std::signal(SIGPIPE, [](int) { std::_Exit(0); });
}

// These write no file, and do not wait for a run that is going on.
int show_why(const MakeCall& call);
int show_status(const MakeCall& call);
int show_log(const MakeCall& call);
int show_rejects(const MakeCall& call);

// First runs the jobs that the stage lacks, if any.
int show_stage(const MakeCall& call);

int verify_stages(const MakeCall& call);

int write_report(const MakeCall& call);
// Removes the page that write_report() wrote, if it is there.
void remove_report(const Variables& variables);

}  // namespace rp
