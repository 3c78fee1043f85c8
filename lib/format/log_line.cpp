#include "format/log_line.h"

#include "base/text.h"
#include "record/time.h"

namespace rp {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// One word, such as a virtual host, may come first.
bool request_follows(std::string_view text) {
  const size_t word = text.find_first_not_of(" \t\r");
  if (word == kNowhere || (word > 0 && text.substr(word - 1, 2) == " \"")) return true;
  const size_t next = text.find_first_not_of(' ', text.find(' ', word));
  return next != kNowhere && text[next] == '"';
}

}  // namespace

std::string_view find_timestamp(std::string_view line) {
  constexpr size_t kLongest = 48;
  for (size_t at = line.find(" ["); at != kNowhere; at = line.find(" [", at + 1)) {
    const size_t size = line.substr(at + 2, kLongest).find(']');
    if (size == kNowhere) continue;
    const std::string_view stamp = line.substr(at + 2, size);
    if (parse_log_time(stamp) && request_follows(line.substr(at + 3 + size))) return stamp;
  }
  return {};
}

std::string_view why_no_log_line(std::string_view line) {
  return line.starts_with("#Software:") || line.starts_with("#Version:")
             ? "starts a W3C log, as of IIS or CloudFront, which is read with --regex"
             : "not an access log line";
}

bool holds_several_lines(std::string_view line) {
  const size_t end = line.find('\r');
  return end != kNowhere && !find_timestamp(line.substr(end)).empty();
}

void split_client(std::string_view client, std::vector<std::string_view>& words) {
  while (client.starts_with('\0')) client.remove_prefix(1);  // Left by truncating a live log.
  words.clear();
  bool listed = false;
  for (const char* at = client.begin(); at < client.end();) {
    const char* stop = next_space(at, client.end());
    if (stop != at && !listed) words.emplace_back(at, stop[-1] == ',' ? stop - 1 : stop);
    listed = stop != at && stop[-1] == ',';
    at = stop + 1;
  }
  while (words.size() < 3) words.emplace_back(client.end(), 0);
}

}  // namespace rp
