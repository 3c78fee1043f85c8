// The ways in which a command fails. cli/command.cpp turns them into exit codes.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "base/text.h"

namespace rp {

// Bad data or failed I/O.
class Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(std::string_view first, const Parts&... rest)
      : std::runtime_error(cat(first, rest...)) {}
};

// A mistake on the command line or in a pipeline file.
class UsageError : public Error {
 public:
  using Error::Error;
};

// An input no longer holds the bytes that its job was planned for.
class InputChanged : public Error {
 public:
  explicit InputChanged(std::string_view name) : Error(name, ": changed while it was being read") {}
};

// Throws `subject: <what errno says>`.
[[noreturn]] inline void throw_errno(std::string_view subject, int code = errno) {
  throw Error(subject, ": ", std::generic_category().message(code));
}

}  // namespace rp
