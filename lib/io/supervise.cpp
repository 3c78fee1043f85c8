#include "io/supervise.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>

#include "base/error.h"
#include "io/signals.h"

namespace rp {
namespace {

// A pipe from the child to a sink.
struct Channel {
  explicit Channel(Sink& to) : sink(to) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("pipe");
    ours = File(ends[0], "pipe");
    theirs = File(ends[1], "pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
  }

  // Moves some of what has arrived. False if nothing had.
  bool pump() {
    std::array<char, 64 * kKiB> bytes;
    const ssize_t got = read(ours.descriptor(), bytes.data(), bytes.size());
    if (got == 0) ours = File();
    if (got > 0) sink.write({bytes.data(), static_cast<size_t>(got)});
    return got > 0;
  }

  Sink& sink;
  File ours;
  File theirs;
};

}  // namespace

Exit supervise(Launch launch, Sink& output, Sink& errors, std::optional<double> timeout) {
  std::array channels = {Channel(output), Channel(errors)};
  launch.output = &channels[0].theirs;
  launch.errors = &channels[1].theirs;
  Process child(launch);
  for (Channel& channel : channels) channel.theirs = File();

  const auto start = std::chrono::steady_clock::now();
  bool late = false;
  for (bool ended = false; !ended && !late;) {
    constexpr int kTickMilliseconds = 50;
    std::array<pollfd, 3> watched = {{{channels[0].ours.descriptor(), POLLIN, 0},
                                      {channels[1].ours.descriptor(), POLLIN, 0},
                                      {child.descriptor(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), kTickMilliseconds);
    if (DeferredSignals::arrived()) throw Error("interrupted");
    for (size_t i = 0; i < channels.size(); ++i) {
      if (watched[i].revents != 0) channels[i].pump();
    }
    ended = watched[2].revents != 0;
    late = !ended && timeout &&
           std::chrono::steady_clock::now() - start > std::chrono::duration<double>(*timeout);
  }
  Exit exit = late ? child.kill() : child.wait();
  exit.timed_out = late;
  for (Channel& channel : channels) {
    // A pipe holds at most 1 MiB; more would be from a process that has left the group.
    for (int reads = 0; reads < 64 && channel.pump(); ++reads) {
    }
  }
  return exit;
}

}  // namespace rp
