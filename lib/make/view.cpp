#include "make/view.h"

#include "base/binary.h"
#include "io/sealed.h"
#include "make/journal.h"

namespace rp {
namespace {

constexpr std::string_view kMagic = "ripplemake view 1\n";

}  // namespace

std::optional<View> View::load(const std::string& path) {
  const auto body = read_sealed(path, kMagic);
  if (!body) return std::nullopt;
  BinaryReader in(*body);
  View view{.pipeline = std::string(in.text())};
  for (uint64_t count = in.number(); count > 0; --count) {
    const size_t stage = in.number();
    view.salts[stage] = in.digest();
  }
  for (uint64_t count = in.number(); count > 0; --count)
    view.runs.insert({in.number(), std::string(in.text())});
  for (uint64_t count = in.number(); count > 0; --count) {
    const Published result{
        in.digest(),
        {std::string(in.text()), rp::load<Stamp>(in.bytes(sizeof(Stamp)).data()), in.digest()},
        in.number() != 0,
        std::string(in.text()),
        std::string(in.text())};
    view.results[result.file.path] = result;
  }
  Journal(path).replay(view);
  return view;
}

void View::save(const std::string& path) const {
  Buffer out;
  put(out, pipeline);
  put(out, salts.size());
  for (const auto& [stage, salt] : salts) {
    put(out, stage);
    put(out, salt);
  }
  put(out, runs.size());
  for (const auto& [stage, nonce] : runs) {
    put(out, stage);
    put(out, nonce);
  }
  put(out, results.size());
  for (const auto& [name, result] : results) {
    put(out, result.fingerprint);
    put(out, name);
    out.grow_to(store(out.room(sizeof(Stamp)), result.file.stamp));
    put(out, result.file.digest);
    put(out, result.among_data ? 1 : 0);
    put(out, result.directory);
    put(out, result.source);
  }
  if (read_sealed(path, kMagic) != out.view()) write_sealed(path, kMagic, out.view());
}

std::map<std::string, View> load_views(const StageDirectory& stages) {
  std::map<std::string, View> views;
  for (const auto& name : list_directory(stages.private_path(""))) {
    if (!name.ends_with(".view")) continue;
    if (auto view = View::load(stages.private_path(name)))
      views[stages.private_path(name)] = std::move(*view);
  }
  return views;
}

}  // namespace rp
