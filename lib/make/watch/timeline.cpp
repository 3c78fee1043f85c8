#include <algorithm>
#include <cmath>

#include "make/watch/charts.h"
#include "make/watch/html.h"
#include "make/watch/words.h"

namespace rp {
namespace {

constexpr double kLeft = 130;
constexpr double kWidth = 840;
constexpr double kTop = 22;
constexpr double kTallestLane = 16;
constexpr double kTallestStage = 256;
constexpr double kNarrowestBar = 2;
constexpr int64_t kLongestPause = kMicroseconds;

// One job, or several in a row that are too short to tell apart. Times are without the pauses.
struct Bar {
  int64_t start = 0;
  int64_t end = 0;
  size_t job = 0;
  size_t count = 1;
};
using Lane = std::vector<Bar>;

std::string tenths(double value) {
  const int64_t rounded = std::llround(value * 10);
  return cat(rounded / 10, '.', rounded % 10);
}

class Timeline {
 public:
  explicit Timeline(const Accounts& accounts) : accounts_(accounts) {
    std::vector<Bar> bars;
    for (size_t job = 0; job < accounts.plan.jobs.size(); ++job) {
      if (const auto& record = accounts.state.records[job])
        bars.push_back({record->started, record->started + record->elapsed, job});
    }
    std::ranges::sort(bars, {}, &Bar::start);
    int64_t skipped = bars.empty() ? 0 : bars[0].start;
    for (Bar& bar : bars) {
      if (const int64_t pause = bar.start - skipped - span_; pause > kLongestPause) {
        pauses_.emplace_back(span_, pause);
        skipped += pause;
      }
      bar.start -= skipped;
      span_ = std::max(span_, bar.end -= skipped);
    }
    for (const Bar& bar : bars) place(bar);
  }

  std::string draw() const {
    if (lanes_.empty()) return "<p class=remark>No job has run yet.</p>";
    std::string markup;
    double y = kTop;
    for (const auto& [stage, lanes] : lanes_) markup += draw_stage(stage, lanes, y);
    std::string rules = draw_axis(y);
    for (const auto& [time, length] : pauses_) {
      markup +=
          element("path", cat("class=pause d='M", tenths(x_of(time)), " 16V", tenths(y), '\''),
                  element("title", "", "a pause of " + describe_time(length)));
    }
    return element("svg",
                   cat("class=timeline role=img aria-label='When the jobs ran' viewBox='0 0 1000 ",
                       tenths(y), '\''),
                   rules + markup) +
           (pauses_.empty() ? ""
                            : "<p class=remark>A dashed line stands for a pause, such as between "
                              "two runs.</p>");
  }

 private:
  double width_of(int64_t time) const {
    return kWidth * static_cast<double>(time) / static_cast<double>(span_);
  }
  double x_of(int64_t time) const { return kLeft + width_of(time); }

  void place(const Bar& bar) {
    std::vector<Lane>& lanes = lanes_[accounts_.plan.jobs[bar.job].stage];
    const auto free =
        std::ranges::find_if(lanes, [&](const Lane& lane) { return lane.back().end <= bar.start; });
    if (free == lanes.end()) return lanes.push_back({bar});
    Bar& last = free->back();
    if (width_of(bar.end - last.start) > 2 * kNarrowestBar) return free->push_back(bar);
    last.end = bar.end;
    ++last.count;
  }

  std::string draw_stage(size_t stage, const std::vector<Lane>& lanes, double& y) const {
    const std::string name = cat(stage, ' ', accounts_.workspace.pipeline.entries[stage - 1].name);
    std::string markup =
        element("text", cat("class=name x=0 y=", tenths(y + 12)), escaped(shortened(name, 15)));
    const double height = std::min(kTallestLane, kTallestStage / static_cast<double>(lanes.size()));
    for (const Lane& lane : lanes) {
      for (const Bar& bar : lane) {
        const std::string what =
            bar.count > 1 ? many(bar.count, "job")
                          : describe_inputs(accounts_.plan, accounts_.plan.jobs[bar.job]);
        const double width = width_of(bar.end - bar.start);
        markup += element(
            "rect",
            cat("x=", tenths(x_of(bar.start)), " y=", tenths(y),
                " width=", tenths(std::max(kNarrowestBar, width > 8 ? width - 1 : width)),
                " height=", tenths(std::max(height * 0.85, 0.5))),
            element("title", "", escaped(cat(what, ": ", describe_time(bar.end - bar.start)))));
      }
      y += height;
    }
    y += 12;
    return element("g", cat("class=s", stage % 6), markup) + '\n';
  }

  std::string draw_axis(double bottom) const {
    constexpr int64_t kMostTicks = 8;
    int64_t step = 1000;
    // Milliseconds go 1, 2, 10, 20, 100; seconds and minutes go 1, 2, 10, 30, 60.
    for (const int64_t factor : {2, 5, 2, 5, 2, 5, 2, 5, 3, 2, 2, 5, 3, 2, 2, 3, 4, 7, 4}) {
      if (span_ / step > kMostTicks) step *= factor;
    }
    std::string markup;
    for (int64_t time = 0; time <= span_; time += step) {
      const std::string x = tenths(x_of(time));
      markup +=
          element("path", cat("class=grid d='M", x, " 16V", tenths(bottom), '\''), "") +
          element("text", cat("class=tick y=11 x=", x), time == 0 ? "0" : describe_time(time));
    }
    return markup;
  }

  const Accounts& accounts_;
  int64_t span_ = 1;
  std::vector<std::pair<int64_t, int64_t>> pauses_;  // When, and how long.
  std::map<size_t, std::vector<Lane>> lanes_;        // By stage.
};

}  // namespace

std::string job_timeline(const Accounts& accounts) { return Timeline(accounts).draw(); }

}  // namespace rp
