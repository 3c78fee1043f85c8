// The goals of a pipeline's Makefile. A new one is a row in goals.cpp and a word in mk/pipeline.mk.
#pragma once

#include <string>

namespace rp {

// Carries out a goal for the `make` that called this process, and returns the exit status.
int run_goal(std::string_view name);

// Prints a Makefile with the rules of every job, and writes the lists of inputs that they read.
void print_plan(const std::string& pipeline_path);

}  // namespace rp
