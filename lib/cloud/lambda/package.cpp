#include "cloud/lambda/package.h"

#include <sys/wait.h>
#include <zip.h>

#include <algorithm>

#include "base/binary.h"
#include "base/utf8.h"
#include "cloud/lambda/limits.h"
#include "cloud/mirror/index.h"
#include "io/process.h"
#include "io/walk.h"

namespace rp::cloud {
namespace {

// Lambda's system is not the one that the programs were built on, so each brings its loader.
struct Linkage {
  std::string loader;                            // Empty for a script or a static program.
  std::map<std::string, std::string> libraries;  // Paths by name.
};

Linkage linkage_of(const std::string& program) {
  const File said = File::scratch();
  const Exit exit =
      Process({.command = {"ldd", real_path(program)}, .output = &said, .errors = &said}).wait();
  std::string text(said.status().st_size, '\0');
  text.resize(said.read_at(text.data(), text.size(), 0));
  if (WEXITSTATUS(exit.status) > 1) throw Error(trim(text));
  Linkage linkage;
  for (const std::string& raw : split(text, '\n')) {
    const std::string_view line = trim(std::string_view(raw).substr(0, raw.rfind(" (")));
    const size_t arrow = line.find(" => ");
    if (arrow == std::string_view::npos) {
      if (line.starts_with('/')) linkage.loader = line;
    } else if (line.ends_with("=> not found")) {
      throw UsageError(printable(program), " needs ", line.substr(0, arrow),
                       ", which is not installed");
    } else {
      linkage.libraries.emplace(line.substr(0, arrow), line.substr(arrow + 4));
    }
  }
  return linkage;
}

class Zip {
 public:
  explicit Zip(const std::string& path)
      : path_(path), zip_(zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard) {
    if (!zip_) throw_errno(path);
  }

  // Does nothing if it holds that name already.
  void add_file(const std::string& name, const std::string& path) {
    if (zip_name_locate(zip_.get(), name.c_str(), 0) >= 0) return;
    add(name, zip_source_file(zip_.get(), path.c_str(), 0, -1),
        stamp_of(path).value_or(Stamp()).size);
  }
  void add_text(const std::string& name, std::string text) {
    const std::string& kept = texts_[name] = std::move(text);
    add(name, zip_source_buffer(zip_.get(), kept.data(), kept.size(), 0), kept.size());
  }

  void close() {
    if (size_ > kLargestPackage) {
      throw UsageError("the applications and their libraries make a package of ",
                       describe_size(size_), ", and Lambda takes ", describe_size(kLargestPackage));
    }
    if (zip_close(zip_.get()) != 0) fail();
    std::ignore = zip_.release();
  }

 private:
  void add(const std::string& name, zip_source_t* source, uint64_t size) {
    const zip_int64_t index =
        source == nullptr ? -1 : zip_file_add(zip_.get(), name.c_str(), source, 0);
    if (index < 0) fail();
    zip_set_file_compression(zip_.get(), index, ZIP_CM_DEFLATE, 1);
    zip_file_set_external_attributes(zip_.get(), index, 0, ZIP_OPSYS_UNIX, (S_IFREG | 0755U) << 16);
    size_ += size;
  }
  [[noreturn]] void fail() const { throw Error(path_, ": ", zip_strerror(zip_.get())); }

  std::string path_;
  std::map<std::string, std::string> texts_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_;
  uint64_t size_ = 0;
};

constexpr std::string_view kBootstrap = R"(#!/bin/sh
authorities=/etc/pki/tls/certs/ca-bundle.crt
[ ! -f $authorities ] || export AWS_CA_BUNDLE="${AWS_CA_BUNDLE:-$authorities}"
exec "$LAMBDA_TASK_ROOT/bin/rp-lambda"
)";

// Exporting LD_LIBRARY_PATH instead would break the system's own programs.
std::string launcher(const std::string& name, const std::string& libraries,
                     std::string_view loader) {
  const std::string root = "\"$LAMBDA_TASK_ROOT\"/";
  // These two start programs of the system's, which must not load our character sets.
  const bool starts_others = name.ends_with("/rp-lambda") || name.ends_with("/rp-apply");
  return cat("#!/bin/sh\n", starts_others ? "" : cat("GCONV_PATH=", root, "lib/gconv "), "exec ",
             root, libraries, loader, " --library-path ", root, libraries, ' ', root,
             shell_quoted("libexec/" + name), " \"$@\"\n");
}

}  // namespace

std::string path_in_function(const std::string& path) {
  if (stays_inside(path)) return path;
  const std::string real = real_path(path);
  return cat(".outside/", Digest::of(parent_of(real)).hex().substr(0, 16), '/', base_name(real));
}

Package::Package(const std::string& commands, const Strings& programs) {
  for (const std::string& name : list_directory(commands)) {
    if (!name.starts_with("rp-") || name == "rp-s3sync" || name == "rp-gen") continue;
    executables_[join_path(kPackagedCommands, name)] = join_path(commands, name);
  }
  if (!executables_.contains("bin/rp-lambda")) throw Error("rp-lambda is missing from ", commands);
  for (const std::string& path : programs)
    executables_[packaged_program(path_in_function(path))] = path;
}

Digest Package::digest() const {
  Digest all;
  for (const auto& [name, path] : executables_) all = digest_of(all, name, digest_file(path));
  return all;
}

void Package::write(const std::string& zip_path) const {
  Zip zip(zip_path);
  zip.add_text("bootstrap", std::string(kBootstrap));
  zip.add_text(std::string(kPackageDigestFile), digest().hex());
  std::map<std::string, std::string> shared;  // What lib/ holds.
  for (const auto& [name, path] : executables_) {
    Linkage linkage = linkage_of(path);
    if (linkage.loader.empty()) {
      zip.add_file(name, path);
      continue;
    }
    const std::string loader(base_name(linkage.loader));
    linkage.libraries[loader] = linkage.loader;
    // A program with its own build of a library gets a directory of its own.
    const bool clashes = std::ranges::any_of(linkage.libraries, [&](const auto& library) {
      return shared.contains(library.first) && shared[library.first] != library.second;
    });
    const std::string directory = clashes ? cat("lib-", Digest::of(name).hex(), '/') : "lib/";
    for (const auto& [library, source] : linkage.libraries)
      zip.add_file(directory + library, source);
    if (!clashes) shared.merge(linkage.libraries);
    zip.add_file("libexec/" + name, path);
    zip.add_text(name, launcher(name, directory, loader));
  }
  const std::string character_sets = join_path(parent_of(shared["libc.so.6"]), "gconv");
  if (is_directory(character_sets)) {
    for (const FoundFile& file : walk(character_sets)) {
      zip.add_file("lib/gconv" + file.path.substr(character_sets.size()), file.path);
    }
  }
  zip.close();
}

}  // namespace rp::cloud
