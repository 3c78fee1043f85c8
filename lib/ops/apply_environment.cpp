#include "ops/apply_environment.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "io/compression.h"
#include "record/field.h"
#include "record/json.h"
#include "scan/reader.h"

namespace rp {
namespace {

std::string winner_of(const std::string& path) {
  const Piece piece = Piece::whole(path);
  Buffer text;
  decompress(StoredFile(piece).read(), compression_named(path), path)->fill(text, 64 * kKiB);
  if (!json_problem(text.view()).empty())
    throw Error("the match before this entry found no winner: no record had a score");
  Arena arena;
  const PathStep key{"key"};
  return std::string(descend(json_value(text.view(), arena), {&key, 1}, arena).text());
}

std::string absolute_path(const std::string& path) {
  return (std::filesystem::current_path() / path).lexically_normal();
}

// What Make and an enclosing pipeline have set is not meant for the program.
Strings variables_to_unset() {
  Strings names = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (std::string_view(*variable).starts_with("RP_PARAM_"))
      names.push_back(split(*variable, '=')[0]);
  }
  return names;
}

}  // namespace

Strings environment_of(const Options& options) {
  Strings settings = variables_to_unset();
  Strings depends = options.all("depends");
  std::ranges::transform(depends, depends.begin(), absolute_path);
  if (!depends.empty()) settings.push_back("RP_PARAM_DEPENDS=" + join(depends, "\n"));
  const Strings winners = options.all("winner");
  if (winners.size() != options.all("choose").size())
    throw UsageError("give one --winner for each --choose");
  auto winner = winners.begin();
  for (const std::string_view option : {"param", "choose", "path"}) {
    for (const auto& pair : options.all(option)) {
      const size_t equals = pair.find('=');
      if (equals == std::string::npos)
        throw UsageError("--", option, " takes NAME=VALUE, not '", pair, "'");
      std::string name = pair.substr(0, equals);
      std::ranges::transform(name, name.begin(), [](unsigned char c) {
        return std::isalnum(c) != 0 ? std::toupper(c) : '_';
      });
      std::string value = pair.substr(equals + 1);
      if (option == "choose") value = join_path(value, winner_of(*winner++));
      settings.push_back(
          cat("RP_PARAM_", name, '=', option == "param" ? value : absolute_path(value)));
    }
  }
  return settings;
}

}  // namespace rp
