// Dates and times. Seconds count from 1970 in UTC, whatever the machine's zone and locale.
#pragma once

#include <optional>
#include <string>

namespace rp {

// All of `text` by a strptime(3) format. A fraction after %S is read and dropped.
std::optional<int64_t> parse_time(std::string_view text, std::string_view format);

// 2027-01-02, with or without a time after 'T' or a space, and with or without a zone.
std::optional<int64_t> parse_iso_time(std::string_view text);

// By a strftime(3) format; nothing if the time is out of range.
std::optional<std::string> format_time(int64_t seconds, std::string_view format);

// A web server's "10/Oct/2000:13:55:36 -0700", or Python's "10/Oct/2000 13:55:36".
std::optional<int64_t> parse_log_time(std::string_view text);

// Writes "2000-10-10T20:55:36Z". The year must have four digits.
constexpr size_t kIsoTimeSize = 20;
void write_iso_time(int64_t seconds, char* to);

}  // namespace rp
