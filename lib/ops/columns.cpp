#include "ops/columns.h"

#include "base/binary.h"

namespace rp {

void BlockStore::label(Buffer& rows, const Columns& own) {
  const uint64_t size = rows.size();
  for (const auto& name : own.names()) put(rows, name);
  rows.grow_to(store(rows.room(sizeof size), size));
}

void BlockStore::write(std::string_view labelled) {
  labelled.remove_suffix(sizeof(uint64_t));
  auto& [size, places] = blocks_.emplace_back(load<uint64_t>(labelled.end()), Places());
  for (BinaryReader names(labelled.substr(size)); !names.done();)
    places.push_back(columns_.named(names.text(), places.size()));
  spool_.write(labelled.substr(0, size));
}

void BlockStore::for_each(const std::function<void(std::string_view, const Places&)>& visit) const {
  const SourcePtr source = spool_.read();
  Buffer rows;
  for (const auto& [size, places] : blocks_) {
    rows.clear();
    source->fill(rows, size);
    visit(rows.view(), places);
  }
}

}  // namespace rp
