// What is known about the files that a pipeline reads. Like git's index it is only a cache: a file
// is hashed again when its stamp has moved.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "base/options.h"
#include "io/walk.h"
#include "scan/piece.h"

namespace rp {

// How to cut a file: near each multiple of a size, or into a number of parts.
struct CutRule {
  uint64_t chunk_size = 0;
  uint64_t parts = 0;
  bool live = false;  // Leave out a last line that has no line feed yet.
};

struct Cuts {
  bool possible = false;   // False for a file that can only be read from its start.
  uint64_t head_size = 0;  // Every chunk also reads this much of the file's start.
  std::vector<Range> ranges;
  Digest columns;  // Of their names, if the file is a table.
};

struct Input {
  std::string path;
  Stamp stamp;
  bool settled = false;  // It was old enough when hashed that any later change moves its stamp.
  bool compressed = false;
  bool open_line = false;  // Its last byte is no line feed.
  int64_t first_seen = 0;  // These contents, in seconds since 1970.
  std::vector<Digest> segments;
  std::map<Digest, Cuts> cuts;

  Digest content() const;
  // The piece that reads `range`, or else all of the file, and checks what it reads.
  Piece piece(std::optional<Range> range = std::nullopt, uint64_t head_size = 0) const;
};

class Catalog {
 public:
  // Reads a saved catalog. One that is absent or damaged counts as empty.
  Catalog(std::string path, size_t threads);

  // The entries of these files, hashed where needed. They last as long as the catalog.
  // Throws InputChanged if a file shrinks or vanishes meanwhile.
  std::vector<Input*> update(const FoundFiles& files);
  const Cuts& cuts(Input& input, const Options& reading, const CutRule& rule);

  // Visits the entries that update() has returned.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Known& known : known_) {
      if (known.used) visit(known.input);
    }
  }
  // Saves those entries, if they differ from what is saved.
  void save();

 private:
  struct Known {
    Input input;
    bool used = false;
  };
  void load();
  void hash(const std::vector<Input*>& inputs) const;

  std::string path_;
  size_t threads_;
  std::deque<Known> known_;
  std::unordered_map<std::string_view, Known*> by_path_;
  bool changed_ = false;
};

}  // namespace rp
