#include "cloud/aws/profile.h"

#include "base/error.h"
#include "base/utf8.h"
#include "io/file.h"

namespace rp::cloud {
namespace {

using Section = std::map<std::string, std::string>;

// Not quite INI: indented lines under a key that has no value are settings nested in that key.
std::map<std::string, Section> read_sections(const std::string& variable, std::string_view name) {
  std::string path = environment(variable);
  if (path.empty()) path = cat("~/.aws/", name);
  if (path.starts_with("~/")) path.replace(0, 1, environment("HOME"));
  std::map<std::string, Section> sections;
  Section* section = nullptr;
  std::string parent;
  for (const std::string& raw : split(read_file(path).value_or(""), '\n')) {
    const std::string_view line = trim(raw);
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;
    const size_t equals = line.find('=');
    if (line[0] == '[') {
      section = &sections[std::string(trim(line.substr(1, line.find(']') - 1)))];
      parent.clear();
    } else if (section != nullptr && equals != std::string_view::npos) {
      const std::string key = ascii_lower(trim(line.substr(0, equals)));
      const std::string_view value = trim(line.substr(equals + 1));
      if (!is_space(raw[0])) parent = value.empty() ? key + '.' : "";
      (*section)[parent + key] = value;
    }
  }
  return sections;
}

}  // namespace

Profile::Profile(const std::string& chosen) : name_(chosen), chosen_(!chosen.empty()) {
  if (name_.empty()) name_ = environment("AWS_PROFILE");
  if (name_.empty()) name_ = "default";
  auto credentials = read_sections("AWS_SHARED_CREDENTIALS_FILE", "credentials");
  auto config = read_sections("AWS_CONFIG_FILE", "config");
  if (name_ == "default") {
    config["profile default"].merge(config["default"]);
  } else if (!credentials.contains(name_) && !config.contains("profile " + name_)) {
    throw Error("no credentials: the AWS config and credentials files have no profile '",
                printable(name_), "'");
  }
  settings_ = credentials[name_];
  settings_.merge(config["profile " + name_]);
  settings_.merge(config["services " + get("services")]);
}

std::string Profile::get(const std::string& key) const {
  const auto found = settings_.find(key);
  return found == settings_.end() ? "" : found->second;
}

std::string Profile::get(const std::string& variable, const std::string& key) const {
  const std::string value = environment(variable);
  return value.empty() ? get(key) : value;
}

}  // namespace rp::cloud
