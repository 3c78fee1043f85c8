#include "ops/series.h"

#include "base/utf8.h"
#include "io/signals.h"

namespace rp {
namespace {

void substitute(std::string& text, std::string_view mark, std::string_view value) {
  if (const size_t at = text.find(mark); at != std::string::npos)
    text.replace(at, mark.size(), value);
}

}  // namespace

Series::Series(Reader& reader, const Options& options, size_t count)
    : reader_(reader),
      directory_(options.required("dir")),
      pattern_(options.text("names")),
      hashed_(options.has("job")),
      count_(count) {
  if (options.has("names") && pattern_.find("{n}") == std::string::npos)
    throw UsageError("--names needs {n} in it");
  for (const auto& name : pattern_.empty() ? list_directory(directory_) : Strings()) {
    if (name.find_first_not_of("0123456789") >= 6 && name.find('.') != std::string::npos) {
      throw Error(printable(directory_), ": already holds numbered files, such as ",
                  printable(name), ", which would mix with the new ones");
    }
  }
  make_directories(directory_);
}

void Series::next_file() {
  close_file();
  std::string number = cat(++started_);
  std::string name = pattern_;
  substitute(name, "{n}", number);
  substitute(name, "{last}", started_ == count_ ? "1" : "0");
  if (name.empty()) {  // Six digits keep the files in order for a shell's glob.
    number.insert(0, 6 - std::min<size_t>(6, number.size()), '0');
    name = cat(number, '.', extension_of(reader_.output_format()));
    remove_on_failure(join_path(directory_, name));  // Else the next attempt would be refused.
  }
  file_ = std::make_unique<Open>(reader_, join_path(directory_, name), hashed_);
}

void Series::close_file() {
  if (!file_) return;
  file_->records.flush();
  file_->writer->finish();
  written_.push_back(file_->output.commit());
  file_.reset();
}

std::vector<Written> Series::finish() {
  while (started_ < count_) next_file();
  close_file();
  return std::move(written_);
}

}  // namespace rp
