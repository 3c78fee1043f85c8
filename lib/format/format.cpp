#include "format/format.h"

#include "record/json.h"

namespace rp {

void Decoder::append_json(const Row& row, Arena& arena, Buffer& out) {
  members_.clear();
  members(row, arena, members_);
  append_json_object(out, members_);
}

}  // namespace rp
